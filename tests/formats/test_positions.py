from dataclasses import replace

import pytest

from bot.engine import BACKGAMMON, LONG_NARDY, Cube, Phase, Refusal, format_position
from bot.formats import read_position, write_xgid
from tests.gnubg import ask, write_gnu_id

from .generated import random_record

START = "24:2 13:5 8:3 6:5 / 24:2 13:5 8:3 6:5"
BOARD = "-b----E-C---eE---c-e----B-"


def read(text, dice=None):
    return read_position(BACKGAMMON, text, dice)


def essentials(match):
    game = match.game
    dice = sorted(game.dice or ())
    return match.length, match.score, game.position, game.mover, game.phase, dice, game.cube, game.crawford


@pytest.fixture(scope="module")
def states():
    records = [random_record(BACKGAMMON, (0, 3, 5)[seed % 3], seed, giving_up=0.004) for seed in range(12)]
    live = [after for record in records for *_, after in record.walk() if after.game.phase not in ("over", "opening")]
    found = [match for index, match in enumerate(live) if index % 7 == 0 or match.game.phase is Phase.DOUBLED]
    assert {(match.game.mover, match.game.phase) for match in found} >= {(0, "doubled"), (1, "doubled"), (1, "move")}
    assert any(match.game.crawford for match in found)
    return found


@pytest.mark.parametrize("write", [write_xgid, write_gnu_id])
def test_an_id_round_trips(states, write):
    for match in states:
        assert essentials(read(write(match))) == essentials(match)


def test_gnubg_sets_up_our_gnu_ids_as_we_do_for_both_sides_on_roll(states, gnubg):
    body = """
    def answer(question):
        gnu_id, doubled = question
        gnubg.command("set gnubgid " + gnu_id)
        if doubled:  # gnubg sets up the moment before a double.
            gnubg.command("double")
        return gnubg.gnubgid(), gnubg.board(), gnubg.cubeinfo(), gnubg.posinfo()
    """
    answers, _ = ask(gnubg, body, [(write_gnu_id(match), match.game.phase is Phase.DOUBLED) for match in states])
    for match, (gnu_id, board, cube, turn) in zip(states, answers, strict=True):
        game = match.game
        assert gnu_id == write_gnu_id(match)
        assert board == [list(game.position.opponent[1:]), list(game.position.mover[1:])]
        owner = -1 if game.cube.owner is None else 1 - game.cube.owner
        assert (cube["cube"], cube["cubeowner"], cube["move"]) == (game.cube.value, owner, 1 - game.mover)
        assert (cube["matchto"], cube["score"][::-1]) == (match.length, list(match.score))
        assert (sorted(turn["dice"]), turn["turn"]) == (sorted(game.dice or (0, 0)), 1 - game.to_act)


def test_gnubg_reads_our_xgids_as_we_do_for_both_sides_on_roll(states, gnubg):
    body = """
    def answer(xgid):
        gnubg.command("set xgid " + xgid)
        if ":D:" in xgid:
            gnubg.command("double")
        return gnubg.gnubgid()
    """
    answers, _ = ask(gnubg, body, map(write_xgid, states))
    for match, gnu_id in zip(states, answers, strict=True):
        # gnubg seats the player on roll at the bottom.
        expected = seats_swapped(match) if read(gnu_id).game.mover != match.game.mover else match
        assert essentials(read(gnu_id)) == essentials(expected), write_xgid(match)


def seats_swapped(match):
    game = match.game
    cube = Cube(game.cube.value, None if game.cube.owner is None else 1 - game.cube.owner)
    return replace(match, score=match.score[::-1], game=replace(game, mover=1 - game.mover, cube=cube))


def test_a_position_id_lists_the_player_who_is_not_on_roll_first():
    assert format_position(read("4HPkASLgc/ABMA").game.position) == "24:2 13:5 8:3 6:5 / 24:1 21:1 13:4 11:1 8:3 6:5"


def test_a_match_id_gives_the_length_score_cube_and_dice():
    match = read("4HPwATDgc/ABMA:QYkqASAAIAAA")
    game = match.game
    assert (match.length, match.score, game.mover, game.dice, game.cube) == (9, (4, 2), 0, (5, 2), Cube(2, 1))


def test_an_xgid_does_not_flip_with_the_turn():
    bottom, top = (read(f"XGID=aA{'-' * 23}B:0:0:{turn}:00:0:0:0:0:10") for turn in (1, -1))
    assert format_position(bottom.game.position) == "bar:2 1:1 / bar:1"
    assert format_position(top.game.position) == "bar:1 / bar:2 1:1"


@pytest.mark.parametrize(
    "text",
    [
        START,
        f"XGID={BOARD}:0:0:1:00:0:0:0:0:10",
        f" `xgid={BOARD}:0:0:1:00:0:0:0:0:10`\n",
        f"{BOARD}:0:0:1:00:0:0:0:0",
        f"XGID={BOARD.replace('--', '—')}:0:0:1:00:0:0:0:0:10",
        f"XGID={BOARD}:0:0:1:00:0:0:0:0:10\n\nX:Player 1   O:Player 2",
        "4HPwATDgc/ABMA",
        "4HPwATDgc/ABMA:cAkAAAAAAAAE",
        "GNUBGID 4HPwATDgc/ABMA:cAkAAAAAAAAE",
        "GNU Backgammon  Position ID: 4HPwATDgc/ABMA\n   Match ID   : cAkAAAAAAAAE",
    ],
)
def test_the_start_can_be_pasted_in_many_ways(text):
    assert read(text, (3, 1)) == read(START, (3, 1))


def test_given_dice_replace_those_of_an_id():
    assert read(f"XGID={BOARD}:0:0:1:65:0:0:0:0:10", (2, 1)).game.dice == (2, 1)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (f"XGID={BOARD[1:]}:0:0:1:00:0:0:0:0:10", "XGID is damaged"),
        ("XGID=", "XGID is damaged"),
        (f"XGID={BOARD.replace('C', 'D')}:0:0:1:00:0:0:0:0:10", "15 checkers, not 16"),
        (f"XGID={BOARD}:0:0:1:71:0:0:0:0:10", "1 to 6"),
        (f"XGID={BOARD}:0:0:1:00:5:0:0:5:10", "already ended"),
        (f"XGID={BOARD}:1:-1:1:D:0:0:0:5:10", "double on offer"),
        (f"XGID={BOARD}:0:0:1:B:0:0:0:5:10", "beaver"),
        (f"XGID={BOARD}:0:0:1:R:0:0:2:0:10", "raccoon"),
        ("//////////////", "does not describe a board"),
        ("4HPwATDgc/ABM", "14 characters"),
        ("4HPwATDgc/ABMA:cAkA", "14 characters"),
        ("x" * 5000, "too long"),
    ],
    ids=lambda value: value[:20],
)
def test_a_bad_id_is_refused_with_its_cause(text, cause):
    with pytest.raises(Refusal, match=cause):
        read(text)


def test_ids_are_for_backgammon_only():
    with pytest.raises(Refusal, match="backgammon only"):
        read_position(LONG_NARDY, "4HPwATDgc/ABMA")


@pytest.mark.parametrize(
    ("text", "told"),
    [
        ("6:2 / 6:2 match=5 score=2-1 crawford", "one point from winning"),
        ("6:2 / 6:2 crawford", "one point from winning"),
        ("6:2 / 6:2 score=2-1", "needs the length"),
        ("6:2 / 6:2 my-cube=3", "“my-cube=3”. Write my-cube=2"),
        ("6:2 / 6:2 match=5 score=2", "“score=2”. Write the length and score"),
        ("6:2 / 6:2 match=5 match=7", "“match=7” contradicts"),
        ("6:2 / 6:2 my-cube=2 their-cube=2", "“their-cube=2” contradicts"),
        ("6:2 / 6:2 doubled 31", "before the roll"),
        ("4HPwATDgc/ABMA:QYkqASAAIAAA match=5", "brings its own score"),
    ],
)
def test_a_setting_that_cannot_hold_is_refused_rather_than_dropped(text, told):
    with pytest.raises(Refusal, match=told):
        read_position(None, text)
