"""Files as transcribers leave them."""

import re
from random import Random

import pytest

from bot.engine import BACKGAMMON, NARD, Awarded, Misplayed, Played, Refusal, format_play, format_position
from bot.formats import read_leniently, read_match, write_match
from bot.formats.files import decode_lines

from .generated import final, random_record, results
from .samples import ILLEGAL, INPUTS, MATCH, RESULTS
from .test_reading_mat import REAL, SAVED, edited

WENT_ON, SKIPPED = "I went on from the position that resulted.", "I skipped the rest of this game."
UNPLAYED = "Tomas played 24/18 with 6-5, which I would refuse: “You still have a 5 to play.”"


def read(text):
    record, slips = read_leniently(text.encode())
    return record, list(map(str, slips))


@pytest.mark.parametrize(
    ("name", "games", "slips"),
    [
        ("glued-result", [(1, 1)], []),
        ("omitted-dance", [(1, 1)], []),
        ("jacoby-session", [(0, 1)], []),
        ("beaver", [(0, 4)], []),
        (
            "illegal-play",
            [(1, 1), (0, 1), (1, 1)],
            [f"Game 2, move 1: {UNPLAYED} {WENT_ON}"],
        ),
        (
            "score-slip",
            [(1, 1), (1, 1)],
            ["Game 2 starts at 1-0, but the games before it make the score 0-1. I went by the games."],
        ),
    ],
)
def test_each_kind_gives_its_right_result(name, games, slips):
    text = (INPUTS / f"{name}.mat").read_text()
    record, warnings = read(text)
    assert (results(record), warnings) == (games, slips)
    if slips:
        with pytest.raises(Refusal):
            read_match(text.encode())
    else:
        assert read_match(text.encode()) == record


def test_a_result_glued_to_the_last_row_leaves_its_play():
    record = read_match((INPUTS / "glued-result.mat").read_bytes())
    assert (format_play(record.events[-2].steps), final(record).winner) == ("13/7 8/7", 1)


RIGHT_DANCE = """5 point match
 Game 1
 Ann : 0                          Bob : 0
  1)                              62: 24/18 13/11
  2) 61: 13/7* 8/7
  3) 42: 8/4 6/4
  4) 21: 13/10                    31: 25/22 24/23
  5)  Doubles => 2                Drops
"""


@pytest.mark.parametrize("spacing", ["  ", " "])
@pytest.mark.parametrize(("text", "seats"), [(RIGHT_DANCE, [1, 1]), ((INPUTS / "omitted-dance.mat").read_text(), [0])])
def test_an_empty_cell_on_either_side_is_a_failed_entry(text, seats, spacing):
    record = read_match((text if spacing == "  " else re.sub(" +", " ", text)).encode())
    assert [event.seat for event in record.events if isinstance(event, Played) and not event.steps] == seats


@pytest.mark.parametrize(
    ("name", "cause"), [("gnubg-text", r"GNU Backgammon's text export.*\.sgf.*\.mat"), ("paste-too-long", "a position")]
)
def test_what_is_no_match_is_named(name, cause):
    with pytest.raises(Refusal, match=cause):
        read_leniently((INPUTS / f"{name}.txt").read_bytes())


@pytest.mark.parametrize("way", [way for way in SAVED if "gap" not in way and way != "no indentation"])
def test_a_sound_file_has_no_slips(way):
    assert read_leniently(SAVED[way]) == (read_match(MATCH.encode()), ())


@pytest.mark.parametrize(
    ("old", "new", "slip"),
    [
        (
            "62: 24/18 13/11",
            "62: 24/18 13/10",
            f"Game 1, move 2: Ann .*fit the dice left: 2.” {WENT_ON}",
        ),
        ("42: 8/4 6/4", "52: 8/4 6/4", f"Game 3, move 1: Ann played 8/4 6/4 with 5-2.*“[68]/4 .*{WENT_ON}"),
        ("65: 24/13", "65: 24/19 24/18", f"Game 2, move 1: Ann .*That point is closed.*{SKIPPED}"),
        ("65: 24/13", "65: 2413", f"Game 2, move 1: Ann .*I cannot read.*{SKIPPED}"),
        ("65: 24/13", "65: 13/2(3)", f"Game 2, move 1: .*{SKIPPED}"),
        ("62: 24/18 13/11", "62: Illegal play", f"Game 1, move 2: .*illegal play here. {SKIPPED}"),
        ("31: 8/5 6/5", "33: 8/5(2) 6/3(2)", f"Game 1, move 1: The opening roll.*{SKIPPED}"),
        ("2)  Doubles => 2", "2)  Doubles => 4", f"Game 2, move 2: This double.*{SKIPPED}"),
        ("61: 13/7 8/7", " Doubles => 2", f"Game 3, move 2: This is the Crawford game.*{SKIPPED}"),
        ("  2)  Doubles => 2                Takes\n", "", None),
        ("Bob : 1\n  1) 65", "Bob : 2\n  1) 65", "Game 2 starts at 0-2"),
        ("Bob : 0", "Bob : 2", "Game 1 starts at 0-2"),
        ("Ann : 2", "Ann : 1", "Game 3 starts at 1-1"),
        ("Ann : 2                         Bob : 1", "Ann : 0        Bob : 3", "Game 3 starts at 0-3"),
        (" Ann : 0                         Bob : 1\n", "", "Game 2 lacks the line"),
        ("and the match\n", "and the match\n Game 4\n Ann : 2   Bob : 3\n 1) 31: 8/5 6/5\n", "after the end"),
    ],
)
def test_one_slip_is_named_once_and_changes_no_result(old, new, slip):
    record, slips = read(edited(old, new))
    assert results(record) == RESULTS
    assert len(slips) == bool(slip)
    assert all(re.search(slip, warning) for warning in slips), slips


def test_a_mistyped_play_whose_game_does_not_read_on_is_taken_back():
    record, _ = read(edited("65: 24/13", "65: 13/2(2)"))
    assert not any(isinstance(event, Misplayed) for event in record.events)
    assert Awarded(0, 2) in record.events


def test_a_recorded_illegal_play_goes_on_from_its_board():
    record, slips = read(ILLEGAL)
    assert format_position(record.events[3].result) == "24:2 13:5 8:2 6:4 5:2 / 24:1 13:6 8:3 6:5"
    assert (results(record), slips) == ([(0, 1)], [f"Game 1, move 1: The file records an illegal play here. {WENT_ON}"])


def test_a_missing_game_is_made_up_from_the_next_score():
    record, slips = read(MATCH[: MATCH.index(" Game 2")] + MATCH[MATCH.index(" Game 3") :])
    assert (results(record), final(record).game.crawford, len(slips)) == (RESULTS, True, 1)


def test_a_wrong_score_that_is_carried_on_is_named_once():
    record, slips = read(edited("3 point", "9 point").replace("Bob : 1", "Bob : 4").replace(" and the match", ""))
    assert (results(record), len(slips)) == (RESULTS, 1)


def test_a_file_that_is_cut_off_keeps_what_it_has():
    record, slips = read(MATCH[: MATCH.index("9(2)")])
    assert (results(record), final(record).number) == (RESULTS[:1], 2)
    assert "cut off in game 2, move 1" in slips[0]


def test_a_file_with_nothing_to_review_is_refused_with_its_first_fault():
    with pytest.raises(Refusal, match=r"Game 1, move 1: Bob played 9/6 6/5 with 3-1.*no checker on 9\.”$"):
        read(MATCH[: MATCH.index("  4)")].replace("8/5 6/5", "9/6 6/5"))


def test_a_record_with_slips_is_not_written_as_if_it_were_sound():
    with pytest.raises(Refusal, match="slips"):
        write_match(read(ILLEGAL)[0])


@pytest.mark.parametrize("name", REAL)
def test_a_mistyped_point_in_a_real_match_changes_no_result(shared, name):
    text, rng = (shared / "matches" / f"{name}.txt").read_text(encoding="utf-8-sig"), Random(name)
    at = rng.choice([found.end() for found in re.finditer(r"[1-6]: [0-9]+/[0-9]+", text)][:-1]) - 1
    record, slips = read(f"{text[:at]}{2 if text[at] != '2' else 1}{text[at + 1 :]}")
    length, score, counted = record.start.length, [0, 0], []
    for winner, points in results(record):
        counted.append((winner, min(points, length - score[winner])))
        score[winner] += points
    assert (length, counted) == REAL[name]
    game, move = re.findall(r"Game ([0-9]+)", text[:at])[-1], re.findall(r"(?m)^ *([0-9]+)\)", text[:at])[-1]
    assert slips[0].startswith(f"Game {game}, move {move}: ")
    assert all(slip.startswith(f"Game {game}, ") for slip in slips)


@pytest.mark.parametrize("reader", [read_match, read_leniently])
@pytest.mark.parametrize(
    "text",
    [
        "nardbot match, format 1\nRules: bg\nLength: 0\nPlayer 1:\nPlayer 2:\nGame 1\n"
        + "Opening throw: 21\nP1 resigns 1\n" * 501,
        "0 point match\n" + "Game 1\nA : 0  B : 0\n  1) 31:\n      Wins 1 point\n" * 501,
    ],
    ids=["text", "mat"],
)
def test_a_file_of_events_without_plays_is_refused(reader, text):
    with pytest.raises(Refusal, match="1002 actions and only 0 plays"):
        reader(text.encode())


def test_a_review_takes_only_so_many_events():
    with pytest.raises(Refusal, match="over 20 rolls"):
        read_leniently(MATCH.encode(), max_events=20)


@pytest.mark.parametrize("variant", [BACKGAMMON, NARD])
def test_a_file_over_the_limit_is_refused_before_any_move_is_played_through(variant, monkeypatch):
    record = random_record(variant, 3, seed=1, giving_up=0)
    data = write_match(record)[1].encode()
    events = len(read_leniently(data).record.events)
    assert read_leniently(data, max_events=events)
    for reader in "sheet_reader", "text_form":
        monkeypatch.setattr(f"bot.formats.{reader}.apply", None)
    with pytest.raises(Refusal, match="which is the limit"):
        read_leniently(data, max_events=events - 10)


RESAVED = {
    "CRLF": lambda text: text.replace("\n", "\r\n").encode(),
    "CR": lambda text: text.replace("\n", "\r").encode(),
    "a byte-order mark": lambda text: text.encode("utf-8-sig"),
    "UTF-16": lambda text: text.encode("utf-16"),
    "trailing spaces": lambda text: text.replace("\n", "  \n").encode(),
    "blank lines": lambda text: f"\n{text}".replace("\n", "\n\n").encode(),
    "no final newline": lambda text: text.rstrip().encode(),
    "no-break spaces": lambda text: text.replace(" ", "\xa0").encode(),
}


@pytest.mark.parametrize("path", sorted([*INPUTS.glob("*.mat"), *INPUTS.glob("*.sgf")]), ids=lambda path: path.name)
def test_each_kind_reads_the_same_however_it_was_saved(path):
    text = "\n".join(decode_lines(path.read_bytes()))
    for way, resave in RESAVED.items():
        record, slips = read_leniently(resave(text))
        assert (record, list(map(str, slips))) == read(text), way
