import pytest

from bot.play.ratings.formula import rating_change


@pytest.mark.parametrize(
    ("winner", "loser", "length", "gain", "loss"),
    [
        ((1500, 0), (1500, 0), 1, 9.98, -9.98),
        ((1500, 400), (1700, 400), 7, 6.86, -6.86),
        ((1700, 400), (1500, 100), 7, 3.73, -14.65),
    ],
)
def test_the_fibs_formula(winner, loser, length, gain, loss):
    assert round(rating_change(*winner, loser[0], length, won=True), 2) == gain
    assert round(rating_change(*loser, winner[0], length, won=False), 2) == loss
