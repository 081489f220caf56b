"""The kernels against the readable engine."""

from random import Random

import pytest

from bot.computer.selfplay.bridge import boards_of, rules_of
from bot.computer.selfplay.moves import is_deadlocked, list_plays, new_play_list
from bot.engine import (
    BACKGAMMON,
    CHECKERS,
    LONG_NARDY,
    NARD,
    NARDSHIR,
    OFF,
    format_position,
    legal_plays,
    parse_position,
)

PLAYS = new_play_list()


def assert_same_plays(variant, position, dice):
    expected = [play.result for play in legal_plays(variant, position, dice)]
    first, end = list_plays(rules_of(variant), boards_of(position)[0], max(dice), min(dice), PLAYS)
    found = sorted(map(bytes, PLAYS.boards[first:end]))
    assert found == sorted(map(bytes, boards_of(*expected))), (format_position(position), dice)
    return expected


def test_kernels_list_the_same_plays_as_the_engine_on_20000_turns(variant):
    rng, position = Random(1), variant.start
    for _ in range(20_000):
        result = rng.choice(assert_same_plays(variant, position, (rng.randint(1, 6), rng.randint(1, 6))))
        over = result.mover[OFF] == CHECKERS or (variant.is_drawn and variant.is_drawn(variant, result))
        position = variant.start if over else result.flipped()


@pytest.mark.parametrize(
    ("variant", "position", "dice"),
    [
        (LONG_NARDY, "24:15 / 24:14 4:1", (4, 4)),
        (LONG_NARDY, "16:1 9:1 8:1 7:1 6:1 5:1 / 24:15", (6, 1)),
        (LONG_NARDY, "16:1 9:1 8:1 7:1 6:1 5:1 / 24:14", (6, 1)),
        (LONG_NARDY, "24:11 23:1 22:1 21:1 1:1 / 24:15", (4, 2)),
        (LONG_NARDY, "15:1 14:9 13:1 12:1 11:1 10:1 / 20:15", (6, 1)),
        (NARD, "5:pinned 3:2 / 20:1 6:14", (6, 3)),
        (NARD, "2:2 / 6:15", (6, 6)),
        (NARD, "3:1 / 23:1 6:14", (6, 1)),
        (NARDSHIR, "2:1 / 24:1 6:14", (6, 1)),
        (NARDSHIR, "24:1 1:14 / 12:2", (6, 5)),
        (NARD, " ".join(f"{point}:1" for point in range(24, 9, -1)) + " / 24:15", (1, 1)),
        (NARD, " ".join(f"{point}:1" for point in range(24, 9, -1)) + " / 24:15", (2, 2)),
    ],
)
def test_kernels_agree_on_turns_that_random_games_rarely_reach(variant, position, dice):
    assert_same_plays(variant, parse_position(variant, position), dice)


def test_the_game_is_deadlocked_only_when_neither_side_can_play_any_roll():
    def deadlocked(text):
        position = parse_position(NARD, text)
        found = is_deadlocked(rules_of(NARD), boards_of(position)[0], PLAYS)
        assert found == NARD.is_drawn(NARD, position)
        return found

    assert deadlocked("23:pinned 2:1 1:13 / 23:pinned 2:1 1:13")
    assert not deadlocked("23:pinned 2:1 1:13 / 23:pinned 5:1 2:1 1:12")


def test_a_game_with_a_cube_is_refused():
    with pytest.raises(ValueError, match="cube"):
        rules_of(BACKGAMMON)
