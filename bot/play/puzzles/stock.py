"""The puzzles that ship with the bot, a line each in `positions`, and how the computer finds more."""

from collections.abc import AsyncGenerator
from functools import cache
from importlib import resources
from random import Random

from bot.computer import Computer, Hint, Level
from bot.computer.reasons import reasons
from bot.engine import Dice, Match, Opened, Phase, Played, Refusal, Rolled, Variant, apply
from bot.formats import write_position

CLEAR_LEAD = 0.08
"""Of the best play over the second, so that every other play is a blunder."""
_FEWEST_PLAYS = 4
_DECIDED = 0.12
_MOST_OF_A_GAME = 2
_TURNS_APART = 6


@cache
def stock_of(variant: Variant) -> tuple[str, ...]:
    """The variant's shipped puzzles. A variant may come without any, and is then refused."""
    file = resources.files(__package__) / "positions" / f"{variant.name}.txt"
    if not file.is_file():
        raise Refusal("This game has no puzzles yet.")
    return tuple(file.read_text("utf-8").splitlines())


async def find_puzzles(computer: Computer, variant: Variant, random: Random) -> AsyncGenerator[str, None]:
    """Endlessly, from games of the medium level against itself. Only a turn where easy plays otherwise is judged."""

    def throw() -> Dice:
        return random.randint(1, 6), random.randint(1, 6)

    seen = set()
    while True:
        match, found, last = Match.new(variant), 0, -_TURNS_APART
        while not match.is_over and found < _MOST_OF_A_GAME:
            seat = match.game.mover
            if match.game.phase is not Phase.MOVE:
                match = apply(match, Opened(throw()) if match.game.phase is Phase.OPENING else Rolled(seat, throw()))
                continue
            plays = match.tree.plays
            play = await computer.choose(match, Level.MEDIUM) if len(plays) > 1 else plays[0]
            wanted = len(plays) >= _FEWEST_PLAYS and match.turn >= last + _TURNS_APART
            wanted = wanted and match.game.position != variant.start
            tempting = wanted and (await computer.choose(match, Level.EASY)).result != play.result
            if (
                tempting
                and (line := write_position(match)) not in seen
                and is_clear(match, await computer.hint(match, 2))
            ):
                seen.add(line)
                found, last = found + 1, match.turn
                yield line
            match = apply(match, Played(seat, play.steps))


def is_clear(match: Match, hint: Hint) -> bool:
    """Whether the game is still open, and one play is far the best, for a reason that can be put in words."""
    best, second = hint.plays[:2]
    return (
        _DECIDED < best.prospects.chances.win < 1 - _DECIDED
        and best.prospects.equity - second.prospects.equity >= CLEAR_LEAD
        and bool(reasons(match, second.play, best.play))
    )
