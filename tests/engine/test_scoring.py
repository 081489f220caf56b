from dataclasses import replace

import pytest

from bot.engine import BACKGAMMON, BAR, LONG_NARDY, NARD, NARDSHIR, Cube, Ending, Opened, Result, apply
from bot.engine.variant import SpecialEnd

from .helpers import at, play


@pytest.mark.parametrize(
    ("variant", "loser", "points"),
    [
        (BACKGAMMON, "6:14", 1),
        (BACKGAMMON, "bar:1 6:13", 1),
        (BACKGAMMON, "18:1 6:14", 2),
        (BACKGAMMON, "19:1 6:14", 3),
        (BACKGAMMON, "bar:1 6:14", 3),
        (LONG_NARDY, "6:14", 1),
        (LONG_NARDY, "24:1 6:14", 2),
        (NARD, "20:15", 1),
        (NARDSHIR, "bar:1 6:14", 1),
    ],
)
def test_what_a_single_game_pays(variant, loser, points):
    match = play(at(variant, f"1:1 / {loser}", 2, 1), "1/off")
    assert (match.game.result, match.winner) == (Result(0, points, points, Ending.BORNE_OFF), 0)


def test_the_cube_multiplies_a_gammon():
    assert play(at(BACKGAMMON, "1:1 / 6:15", 2, 1, cube=Cube(4, 1)), "1/off").score == (8, 0)


def test_a_nard_series_scores_each_checker_by_its_quadrant():
    match = play(at(NARD, "1:1 / 19:1 18:1 13:1 12:1 7:1 6:2", 2, 1, length=51), "1/off")
    assert match.score == (4 + 3 + 3 + 2 + 2 + 1 + 1, 0)
    assert not match.is_over


def test_nard_is_drawn_when_both_sides_have_a_captive_on_their_own_24():
    match = play(at(NARD, "24:pinned 10:3 4:1 / 24:1 10:3 1:1", 2, 1), "4/1")
    assert match.game.result == Result(None, 0, 0, Ending.DRAWN)
    assert (match.is_over, match.winner, match.score) == (True, None, (0, 0))


def test_nard_is_drawn_when_neither_side_could_play_any_roll():
    match = play(at(NARD, "23:pinned 4:1 2:1 / 23:pinned 2:1", 2, 1), "4/1")
    assert match.game.result.ending is Ending.DRAWN


def test_nard_goes_on_while_one_side_has_a_roll():
    assert play(at(NARD, "23:pinned 4:1 2:1 / 23:pinned 9:1 2:1", 2, 1), "4/1").game.result is None


@pytest.mark.parametrize(("value", "winner", "score"), [(2, 0, (4, 0)), (-1, 1, (0, 2))])
def test_a_variant_may_end_a_game_in_its_own_way(value, winner, score):
    def two_on_the_bar(variant, position):
        return SpecialEnd("Two are on the bar.", value) if position.mover[BAR] > 1 else None

    variant = replace(BACKGAMMON, special_end=two_on_the_bar)
    match = at(variant, "8:2 6:2 / 21:1 20:1 6:5", 3, 2, length=7, cube=Cube(2, 0))
    assert play(match, "8/5* 8/6").special_reason is None
    ended = play(match, "8/5* 6/4*")
    assert ended.game.result == Result(winner, abs(value), 2 * abs(value), Ending.SPECIAL)
    assert (ended.score, ended.special_reason) == (score, "Two are on the bar.")


def test_a_series_goes_on_after_a_draw():
    match = play(at(NARD, "24:pinned 10:3 4:1 / 24:1 10:3 1:1", 2, 1, length=31), "4/1")
    assert apply(match, Opened((2, 1))).number == 2


@pytest.mark.parametrize(
    ("variant", "position", "length", "values"),
    [
        (BACKGAMMON, "13:15 / 13:15", 0, (1, 2, 3)),
        (BACKGAMMON, "12:15 / 12:15", 0, (1, 2)),
        (BACKGAMMON, "20:1 6:14 / 2:5", 0, (1, 2, 3)),
        (BACKGAMMON, "bar:1 6:13 / 2:5", 0, (1,)),
        (LONG_NARDY, "24:15 / 24:15", 0, (1, 2)),
        (LONG_NARDY, "6:14 / 24:15", 0, (1,)),
        (NARD, "24:15 / 24:15", 0, (1,)),
        (NARD, "24:15 / 24:15", 31, (60,)),
        (NARDSHIR, "13:15 / 13:15", 0, (1,)),
    ],
)
def test_a_game_may_be_resigned_at_the_values_still_possible(variant, position, length, values):
    assert at(variant, position, length=length).resignations(0) == values
