"""`nardbot hint`."""

import asyncio
import logging
from collections.abc import Iterator
from typing import Annotated

import typer

from bot.computer import Computer, CubeAdvice, Hint, Level, Prospects
from bot.config import load_engine_settings
from bot.engine import (
    Beavered,
    Doubled,
    Event,
    Match,
    Passed,
    Phase,
    Played,
    Took,
    Unreadable,
    format_play,
    format_position,
)
from bot.engine.errors import excerpt

from .batch import Request, read_arguments, serve
from .moves import Batch, Dice, Game, More, Position


def hint(
    game: Game = None,
    position: Position = None,
    dice: Dice = None,
    more: More = None,
    level: Annotated[str, typer.Option(help="Whose choice to mark: easy, medium or hard.")] = "hard",
    batch: Batch = False,
) -> None:
    """Rank the plays, or without dice give the cube action. An ID brings its own cube and score."""
    chosen = _level(level)
    computer = quiet_computer()
    with asyncio.Runner() as runner:

        def answer(match: Match, request: Request) -> dict[str, object]:
            play = runner.run(computer.choose(match, _level(request.get("level", chosen))))
            return {"play": format_play(play.steps), "result": format_position(play.result)}

        try:
            if batch:
                serve(answer)
            else:
                print("\n".join(runner.run(_advise(computer, read_arguments(game, position, dice, more), chosen))))
        finally:
            runner.run(computer.close())


def quiet_computer() -> Computer:
    """A computer that logs no retries, so that a command which fails says so in one line."""
    logging.getLogger("bot.computer").setLevel(logging.ERROR)
    return Computer(backgammon_engine=load_engine_settings().backgammon_engine)


def describe(action: Event | None) -> str:
    """A play or a cube action in a few words."""
    match action:
        case Played():
            return format_play(action.steps) or "no move"
        case Doubled():
            return "double"
        case Beavered():
            return "beaver"
        case Took():
            return "take"
        case Passed():
            return "pass"
    return "no double"


def _level(word: object) -> Level:
    try:
        return Level(str(word).lower())
    except ValueError:
        raise Unreadable("The levels are easy, medium and hard, not “{word}”.", word=excerpt(str(word))) from None


async def _advise(computer: Computer, match: Match, level: Level) -> list[str]:
    if match.game.dice is None:
        return list(_cube_lines(match, await computer.hint(match)))
    plays = (await computer.hint(match, len(match.tree.plays))).plays
    choice = plays[0].play if level is Level.HARD else await computer.choose(match, level)
    words = [describe(Played(0, play.steps)) for play, _ in plays]
    width = max(map(len, words))
    return [
        f"{place:3}. {text:<{width}}  {prospects.equity:+.3f} ({prospects.equity - plays[0].prospects.equity:+.3f})"
        f"  {chances_words(prospects)}{f'  <- {level}' if play.result == choice.result else ''}"
        for place, (text, (play, prospects)) in enumerate(zip(words, plays, strict=True), 1)
    ]


def _cube_lines(match: Match, advice: Hint) -> Iterator[str]:
    own, doubled = advice.prospects, match.game.phase is Phase.DOUBLED
    yield f"Equity {own.equity:+.3f}  {chances_words(own)}{'  (for the player who is doubled)' * doubled}"
    if match.game.phase is Phase.BEAVERED:
        yield f"Best: {describe(advice.best)} the beaver"
    elif advice.cube:
        yield from cube_lines(advice.cube)


def cube_lines(cube: CubeAdvice) -> Iterator[str]:
    """The doubler's three equities, and what both players should do."""
    take = "beaver" if cube.beaver else "take"
    equities = {"No double": cube.no_double, f"Double, {take}": cube.double_take, "Double, pass": cube.double_pass}
    width = max(map(len, equities))
    yield from (f"{action:<{width}}  {equity:+.3f}" for action, equity in equities.items())
    action = "double" if cube.should_double else "too good to double" if cube.too_good else "no double"
    yield f"Best: {action}, {take if cube.should_take else 'pass'}"


def chances_words(prospects: Prospects) -> str:
    chances = prospects.chances
    words = f"wins {chances.win:6.1%}"
    if chances.win_double or chances.lose_double:
        words += f"  wins double {chances.win_double:5.1%}  loses double {chances.lose_double:5.1%}"
    return words + (f"  draws {chances.draw:5.1%}" if chances.draw >= 0.0005 else "")
