from collections import Counter
from dataclasses import replace

import pytest

from bot.engine import (
    BACKGAMMON,
    LONG_NARDY,
    NARD,
    NARDSHIR,
    SPORT_NARDY,
    TAVLA,
    Conceded,
    Doubled,
    Ending,
    Match,
    Opened,
    Record,
    Refusal,
    Resigned,
    Rolled,
)
from bot.formats import read_match, write_match
from tests.gnubg import ask, import_matches, save_again

from .generated import final, random_record, results, story

NAMES = [
    ("Ann", "Bob"),
    ("a : 5   b : 7", "x\n Game 2\n"),
    ("Game", "Game 1"),
    ("", "   "),
    ("; [Variation", "# 3 point match"),
    ("Same", "Same"),
    ("Smith,1800", '"]quoted\\'),
    ("Длинное русское имя игрока в нарды", "🎲" * 40),
    ("\u202eevil\0\t", "12) Wins 3 points"),
    ("%s%n%d", "gnubg"),
]


@pytest.fixture(scope="module")
def exported():
    """A hundred matches with their files. One in ten is played out with nobody giving up."""
    # Each is written and told as soon as it is played, while the engine still has its legal plays.
    records = (
        random_record(BACKGAMMON, (0, 1, 2, 3, 5, 7, 3)[seed % 7], seed, 0.025 * (seed % 11 > 0), NAMES[seed % 10])
        for seed in range(100)
    )
    return [(record, write_match(record)[1], story(record)) for record in records]


def test_the_generated_matches_hold_every_kind_of_ending(exported):
    endings = Counter(line[4].ending for *_, lines in exported for line in lines if line[4])
    assert all(endings[ending] >= 3 for ending in Ending if ending not in (Ending.DRAWN, Ending.SPECIAL)), endings
    assert sum(final(record).crawford_played for record, *_ in exported[:50]) >= 5


def test_an_exported_match_reads_back_identically(exported):
    for record, text, told in exported:
        again = read_match(text.encode())
        assert (again.start.length, story(again)) == (record.start.length, told), text


def test_gnubg_imports_an_export_with_the_same_score_and_no_warning(exported, gnubg, tmp_path):
    paths = [tmp_path / f"{number}.mat" for number in range(len(exported))]
    for path, (_, text, _) in zip(paths, exported, strict=True):
        path.write_text(text, encoding="utf-8")
    matches, printed = import_matches(gnubg, paths)
    for (record, text, told), match in zip(exported, matches, strict=True):
        games = [("XO".index(game["info"]["winner"]), game["info"]["points-won"]) for game in match["games"]]
        assert games == [(line[4].winner, line[4].points) for line in told if line[4]], text
        assert match["match-info"]["match-length"] == record.start.length
        doubles = [action for game in match["games"] for action in game["game"] if action["action"] == "double"]
        assert len(doubles) == sum(isinstance(event, Doubled) for event in record.events)
    for complaint in ("warning", "unrecognised", "invalid", "illegal", "record found", "not a valid"):
        assert complaint not in printed.lower()


def test_a_mat_file_looks_like_everyone_elses():
    record = Record(("Ann", "Bob"), Match.new(BACKGAMMON, 3), (Opened((2, 2)), Opened((1, 3)), Resigned(1, 1)))
    suffix, text = write_match(record)
    assert suffix == ".mat"
    assert [" ".join(line.split()) for line in text.splitlines()[-6:]] == [
        "3 point match",
        "",
        "Game 1",
        "Ann : 0 Bob : 0",
        "1) 31: ????",
        "Wins 1 point",
    ]


@pytest.mark.parametrize("variant", [BACKGAMMON, LONG_NARDY])
@pytest.mark.parametrize("length", [0, 7])
@pytest.mark.parametrize("timed_out", [False, True])
def test_a_match_that_was_given_up_at_once_keeps_its_winner(variant, length, timed_out):
    record = Record(("Ann", "Bob"), Match.new(variant, length), (Conceded(0, timed_out),))
    end = final(read_match(write_match(record)[1].encode()))
    assert (end.winner, end.game.result) == (1, final(record).game.result)


def test_an_unfinished_match_can_be_written_after_any_event():
    record = random_record(BACKGAMMON, 3, seed=4)
    for count in range(min(len(record.events), 60)):
        part = replace(record, events=record.events[:count])
        assert story(read_match(write_match(part)[1].encode())) == story(part)


@pytest.mark.parametrize("variant", [LONG_NARDY, NARD, NARDSHIR, SPORT_NARDY, TAVLA])
@pytest.mark.parametrize("seed", range(5))
def test_the_text_form_keeps_every_event(variant, seed):
    record = random_record(variant, variant.usual_lengths[0] if seed else 0, seed, giving_up=0.02 * bool(seed))
    suffix, text = write_match(record)
    again = read_match(text.replace("\n", "\r\n").encode("utf-16"))
    assert (suffix, again.start, story(again)) == (".txt", record.start, story(record))
    assert write_match(again)[1] == text


@pytest.mark.parametrize("names", NAMES)
def test_no_name_disturbs_the_text_form(names):
    record = random_record(NARDSHIR, 0, seed=1, giving_up=0.2, names=names)
    assert read_match(write_match(record)[1].encode()).events == record.events


def test_no_name_makes_a_mat_file_pass_for_the_text_form():
    record = random_record(BACKGAMMON, 0, seed=1, giving_up=0.2, names=("\nnardbot match, format 1\n", "Bob"))
    assert results(read_match(write_match(record)[1].encode())) == results(record)


TEXT = """\
nardbot match, format 1
Rules: long-nardy
Length: 3
Player 1: Ann
Player 2: Bob

Game 1
Opening throw: 4-4
Opening throw: 5-2
  1) P1 65: 24/18 18/13
  1) P2 rolls 33
  1) P2 offers 1
  1) P1 declines
  1) P2 plays 24/21 24/21 21/18 21/18
  2) P2 resigns 2
; P1 wins 2, score 2-0

Game 2
Opening throw: 1-3
  1) P2 runs out of time
; P1 wins 2, score 4-0
"""


def test_format_1_of_the_text_form_stays_readable():
    record = read_match(TEXT.encode())
    assert (record.names, results(record)) == (("Ann", "Bob"), [(0, 2), (0, 2)])
    assert record.events[2] == Rolled(0, (6, 5))
    assert final(record).game.result.ending is Ending.TIMED_OUT


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (TEXT.replace("18/13", "24/19"), "Game 1, move 1: Only one checker may leave the head"),
        (TEXT.replace("runs out of time", "doubles"), "Game 2, move 1: This game is played without the cube"),
        (TEXT[: TEXT.index("8/13")], "cut off in game 1, move 1"),
        (TEXT.replace("format 1", "format 3"), "newer nardbot"),
        (TEXT.replace("Length: 3\n", ""), "header"),
        (TEXT.replace("long-nardy", "chess"), "no game called"),
    ],
    ids=lambda value: value[:20],
)
def test_a_fault_in_the_text_form_is_named(text, message):
    with pytest.raises(Refusal, match=message):
        read_match(text.encode())


def test_gnubgs_own_export_of_a_match_reads_like_ours(exported, gnubg, tmp_path):
    body = """
    def answer(path):
        gnubg.command("import mat " + json.dumps(path))
        gnubg.command("export match mat " + json.dumps(path + ".again"))
    """
    records = {tmp_path / f"{number}.mat": exported[number] for number in range(0, 100, 11)}
    for path, (_, text, _) in records.items():
        path.write_text(text, encoding="utf-8")
    ask(gnubg, body, map(str, records))
    for path, (*_, told) in records.items():
        assert story(read_match(path.with_suffix(".mat.again").read_bytes())) == told


def test_a_hundred_matches_saved_by_gnubg_as_sgf_have_the_same_score_and_plays(exported, gnubg, tmp_path):
    paths = [tmp_path / f"{number}.mat" for number in range(len(exported))]
    for path, (_, text, _) in zip(paths, exported, strict=True):
        path.write_text(text, encoding="utf-8")
    save_again(gnubg, paths)

    def kept(told):
        """The form has no word for a match given up: its last game is resigned, and the match may be unfinished."""
        return [(line[1:3], line[4] and line[4][:3], line[5:]) for line in told]

    for path, (record, text, told) in zip(paths, exported, strict=True):
        again = read_match(path.with_suffix(".sgf").read_bytes())
        assert (again.start.length, kept(story(again))) == (record.start.length, kept(told)), text
