from functools import cache

import numpy as np
import pytest

from bot.computer.selfplay.bearoff import HOMES, bear_off_tables, home_index
from bot.computer.selfplay.packed import pack
from bot.engine import CHECKERS, LONG_NARDY, NARDSHIR, OFF, ROLLS, parse_position
from tests.engine.helpers import legal_plays


def row(position):
    return home_index(pack(position)[0], 0)


def home(text):
    return parse_position(LONG_NARDY, f"{text} / 1:1")


@cache
def fewest_rolls(variant, position):
    """The mean number of rolls with best play, by trying every play in the readable engine."""
    if position.mover[OFF] == CHECKERS:
        return 0
    return 1 + sum(
        (1 if dice[0] == dice[1] else 2) / 36 * min(fewest_rolls(variant, play.result) for play in plays)
        for dice in ROLLS
        for plays in [legal_plays(variant, position, dice)]
    )


@pytest.mark.parametrize("variant", [LONG_NARDY, NARDSHIR], ids=["four-step doubles", "two-step doubles"])
@pytest.mark.parametrize("text", ["6:1", "2:2 1:1", "6:1 5:1 3:1 1:1", "4:2 2:3"])
def test_the_table_has_the_mean_rolls_of_best_play(variant, text):
    unfinished = bear_off_tables(variant.double_steps).unfinished
    assert unfinished[row(home(text))].sum() == pytest.approx(fewest_rolls(variant, home(text)), abs=1e-5)


def test_the_rows_run_from_all_off_to_all_on_the_six():
    assert (row(home("-")), row(home("6:15"))) == (0, HOMES - 1)


def test_every_bear_off_ends_within_the_table():
    assert bear_off_tables(2).unfinished[:, -1].max() < 1e-9


def test_checkers_on_the_one_point_come_off_two_or_four_a_roll():
    left = bear_off_tables(4).checkers_left[row(home("1:15"))]
    np.testing.assert_allclose(left[:3], [15, 15 - 7 / 3, 15 - 14 / 3], rtol=1e-5)


def test_nineteen_rolls_take_nothing_off_the_six_point():
    # All but the eleven with a 6, 5-1 and 4-2 either way round, 3-3 and 2-2.
    assert bear_off_tables(4).none_off[row(home("6:15")), 1] == pytest.approx(19 / 36)
