"""Backgammon states written as positions. Seat 0 is the mover."""

from dataclasses import replace

from bot.engine import BACKGAMMON, Cube
from bot.formats import read_position

START = "24:2 13:5 8:3 6:5 / 24:2 13:5 8:3 6:5"


def state(position, dice=None, *, away=None, cube=(1, None), crawford=False, money=False):
    """`away` is what the mover and the opponent still need of a match to 25."""
    match = read_position(BACKGAMMON, position, dice)
    match = replace(match, game=replace(match.game, cube=Cube(*cube), crawford=crawford))
    if away:
        return replace(match, length=25, score=(25 - away[0], 25 - away[1]), crawford_played=1 in away)
    return replace(match, money=money, jacoby=money, beavers=money)
