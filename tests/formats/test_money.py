"""The Jacoby rule and beavers in IDs and files."""

from collections import Counter
from dataclasses import replace
from itertools import pairwise, product

import pytest

from bot.engine import (
    BACKGAMMON,
    Beavered,
    Cube,
    Doubled,
    Ended,
    Match,
    Opened,
    Passed,
    Phase,
    Played,
    Record,
    Refusal,
    Resigned,
    Rolled,
    Step,
    Took,
)
from bot.formats import move_numbers, read_match, read_position, write_match, write_xgid
from bot.formats.text_form import write_text_form
from tests.engine.helpers import replay
from tests.gnubg import ask, import_matches, save_again, write_gnu_id

from .generated import final, random_record, results, within_games
from .samples import INPUTS

XGID = "XGID=-b----E-C---eE---c-e----B-:0:0:1:00:0:0:{rules}:{length}:10"
JACOBY, BEAVER = ((INPUTS / name).read_text() for name in ("jacoby-session.mat", "beaver.mat"))


def position(rules, length=0):
    return read_position(BACKGAMMON, XGID.format(rules=rules, length=length))


@pytest.mark.parametrize(
    ("rules", "flags"), [(0, (False, False)), (1, (True, False)), (2, (False, True)), (3, (True, True))]
)
def test_an_xgid_carries_both_rules_and_a_gnu_id_the_jacoby_rule(rules, flags):
    match = position(rules)
    assert (match.jacoby, match.beavers) == flags
    assert write_xgid(match) == XGID.format(rules=rules, length=0)
    assert read_position(BACKGAMMON, write_gnu_id(match)) == replace(match, beavers=False)


def test_neither_rule_applies_in_a_match():
    for match in (position(3, 5), read_position(BACKGAMMON, "4HPwATDgc/ABMA:QYkqASAAIAAA")):
        assert (match.jacoby, match.beavers) == (False, False)


@pytest.mark.parametrize("write", [write_xgid, write_gnu_id])
@pytest.mark.parametrize("cube", [Cube(), Cube(4, 0)])
def test_a_beaver_on_offer_round_trips(write, cube):
    match = position(3)
    match = replay(replace(match, game=replace(match.game, cube=cube)), [Doubled(0), Beavered(1)])
    assert read_position(BACKGAMMON, write(match)) == match


def test_gnubg_writes_a_beaver_and_the_jacoby_rule_as_we_do(gnubg):
    body = """
    def answer(xgid):
        for command in ("set xgid " + xgid, "set beavers 1", "double", "redouble"):
            gnubg.command(command)
        return gnubg.gnubgid()
    """
    matches = [position(2), position(3)]
    ours = [write_gnu_id(replay(match, [Doubled(0), Beavered(1)])) for match in matches]
    assert ask(gnubg, body, map(write_xgid, matches))[0] == ours


@pytest.mark.parametrize(
    ("text", "points"),
    [
        (JACOBY, 1),
        (JACOBY.replace('"On"', '"Off"'), 2),
        (JACOBY[JACOBY.index("0 point") :], 1),
        (JACOBY[JACOBY.index("0 point") :].replace("Wins 1", "Wins 2"), 2),
        (JACOBY.replace("0 point", "5 point"), 2),
    ],
    ids=["on", "off", "shown by the result", "not shown", "in a match"],
)
def test_an_undoubled_gammon_pays_by_the_files_rule(text, points):
    assert results(read_match(text.encode())) == [(0, points)]


def test_a_beaver_is_taken_by_rolling():
    record = read_match(BEAVER.encode())
    assert results(record) == [(0, 4)]
    assert record.events[2:5] == (Doubled(1), Beavered(0), Took(1))
    assert move_numbers(record) == [1, 1, 1, 2, 2, 2, 2, 3, 3]


def test_a_raccoon_is_refused_by_name():
    with pytest.raises(Refusal, match=r"Game 1, move 2: .*raccoon"):
        read_match(BEAVER.replace("65: 24/18 18/13", "Raccoons => 8").encode())


def broken_off(doubler, after_beaver):
    """A session whose first game ends soon after a beaver, and whose second is played."""
    other = 1 - doubler
    opening = [Opened((3, 1) if doubler else (1, 3)), Played(other, (Step(8, 5, 3), Step(6, 5, 1)))]
    first = [*opening, Doubled(doubler), Beavered(other), *after_beaver]
    return Record(("Ann", "Bob"), Match.new(BACKGAMMON, money=True), (*first, *opening, Resigned(other, 1), Ended(0)))


@pytest.fixture(scope="module")
def sessions(tmp_path_factory):
    """A hundred random sessions, one in ten played out with nobody giving up, and each way to stop at a beaver."""
    folder = tmp_path_factory.mktemp("sessions")
    records = [random_record(BACKGAMMON, 0, seed, 0.08 * (seed % 10 > 0), money=True) for seed in range(100)]
    answers = Counter(type(b) for record in records for a, b in pairwise(record.events) if type(a) is Beavered)
    assert min(answers[Took], answers[Passed]) >= 10
    for seat, loser in product((0, 1), repeat=2):
        for way in ([], [Took(seat)], [Took(seat), Rolled(seat, (6, 5))]):
            records.append(broken_off(seat, [*way, Resigned(loser, 2)]))
    for number, record in enumerate(records):
        (folder / f"{number}.mat").write_text(write_match(record)[1])
    return {folder / f"{number}.mat": (record, told(record)) for number, record in enumerate(records)}


def told(record):
    return [
        (after.score, after.game.result and after.game.result[:3], after.game.seen_by(0))
        for _, event, after in within_games(record)
        if isinstance(event, Played | Doubled | Beavered) or after.game.phase is Phase.OVER
    ]


def test_an_exported_session_reads_back_with_its_rules(sessions):
    for path, (_, story) in list(sessions.items())[51:]:
        again = read_match(path.read_bytes())
        assert (again.start.jacoby, again.start.beavers, told(again)) == (True, True, story), path.read_text()


def test_gnubg_imports_a_hundred_sessions_with_the_same_score(sessions, gnubg):
    matches, printed = import_matches(gnubg, sessions, jacoby=True)
    for (path, (_, story)), match in zip(sessions.items(), matches, strict=True):
        games = [("XO".index(game["info"]["winner"]), game["info"]["points-won"]) for game in match["games"]]
        assert games == [(result[0], result[2]) for _, result, _ in story if result], path.read_text()
    for complaint in ("warning", "unrecognised", "invalid", "illegal", "record found", "not a valid"):
        assert complaint not in printed.lower()


def test_a_session_saved_by_gnubg_as_sgf_reads_the_same(sessions, gnubg):
    paths = list(sessions)[1::4]
    save_again(gnubg, paths, jacoby=True)
    for path in paths:
        again = read_match(path.with_suffix(".sgf").read_bytes())
        assert (again.start.jacoby, told(again)) == (True, sessions[path][1]), path.read_text()


def test_gnubgs_own_export_shows_the_jacoby_rule_by_its_scores(gnubg, tmp_path):
    (tmp_path / "a.mat").write_text(JACOBY + JACOBY[JACOBY.index(" Game 1") :].replace("Ilse : 0", "Ilse : 1"))
    save_again(gnubg, [tmp_path / "a.mat"], jacoby=True)
    assert results(read_match((tmp_path / "a.again").read_bytes())) == [(0, 1), (0, 1)]


def test_the_text_form_keeps_a_session_whole(sessions):
    for record, _ in list(sessions.values())[1::10]:
        again = read_match(write_text_form(record).encode())
        assert (again.start, final(again)) == (Match.new(BACKGAMMON, money=True), final(record))
    only_beavers = replace(record, start=replace(Match.new(BACKGAMMON), beavers=True), events=())
    assert read_match(write_text_form(only_beavers).encode()) == only_beavers
