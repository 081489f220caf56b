"""The command `hint`, with or without a rollout."""

import asyncio
import re
import sys
from collections.abc import Iterator, Sequence
from typing import Annotated, Any

import typer
from typer.core import TyperCommand

from bot.computer import Computer, Hint, Level, Rollout
from bot.computer.rollouts import USUAL_TRIALS, require_trials
from bot.engine import Match, Phase, Played, Unreadable, format_play, format_position
from bot.engine.errors import excerpt

from .positions import (
    Batch,
    Dice,
    Game,
    More,
    Position,
    Request,
    chances_words,
    cube_lines,
    describe,
    equity_words,
    quiet_computer,
    read_arguments,
    require_dice,
    serve_batch,
)

_METHOD = "played to the end by nardbot's own network without looking ahead, on common dice and with variance reduction"


class HintCommand(TyperCommand):
    """Lets `--rollout` go without its number, which Typer's own options cannot."""

    def parse_args(self, ctx: Any, args: list[str]) -> list[str]:
        filled = [
            f"{word}={USUAL_TRIALS}" if word == "--rollout" and not re.fullmatch(r"[-+]?[\d.,]+k?", after) else word
            for word, after in zip(args, [*args[1:], ""], strict=False)
        ]
        return super().parse_args(ctx, filled)


def hint(
    game: Game = None,
    position: Position = None,
    dice: Dice = None,
    more: More = None,
    level: Annotated[str, typer.Option(help="Whose choice to mark: easy, medium or hard.")] = "hard",
    rollout: Annotated[
        int | None,
        typer.Option(metavar="[TRIALS]", help=f"Roll the candidates out, {USUAL_TRIALS} times each unless told."),
    ] = None,
    batch: Batch = False,
) -> None:
    """Rank the plays, or without dice give the cube action. An ID brings its own cube and score."""
    chosen, trials = _level(level), _trials(rollout)
    computer = quiet_computer()
    with asyncio.Runner() as runner:

        def answer(match: Match, request: Request) -> dict[str, object]:
            asked = _level(request.get("level", chosen)), _trials(request.get("rollout", trials))
            return runner.run(_reply(computer, match, *asked))

        try:
            if batch:
                serve_batch(answer)
                return
            match = read_arguments(game, position, dice, more)
            advice = _rolled_out(computer, match, chosen, trials) if trials else _advise(computer, match, chosen)
            print("\n".join(runner.run(advice)))
        finally:
            runner.run(computer.close())


def _trials(asked: object) -> int | None:
    return None if asked is None else require_trials(asked)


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


def _cube_lines(match: Match, advice: Hint, error: float | None = None, errors: Sequence[float] = ()) -> Iterator[str]:
    own, whose = advice.prospects, "  (for the player who is doubled)" * (match.game.phase is Phase.DOUBLED)
    yield f"Equity {equity_words(own.equity, error)}  {chances_words(own)}{whose}"
    if match.game.phase is Phase.BEAVERED:
        yield f"Best: {describe(advice.best)} the beaver"
    elif advice.cube:
        yield from cube_lines(advice.cube, errors)


async def _roll_out(computer: Computer, match: Match, trials: int) -> tuple[Rollout, Hint]:
    """A finished rollout and its advice. A terminal shows its progress meanwhile."""
    from rich.console import Console
    from rich.progress import Progress

    with Progress(console=Console(stderr=True), transient=True, disable=not sys.stderr.isatty()) as progress:
        bar = progress.add_task("Rolling out", total=trials)
        async for rollout in computer.roll_out(match, trials):
            progress.update(bar, completed=rollout.trials)
    assert rollout.hint
    return rollout, rollout.hint


async def _rolled_out(computer: Computer, match: Match, level: Level, trials: int) -> list[str]:
    rollout, advice = await _roll_out(computer, match, trials)
    method = f"Rollout: {rollout.trials} trials each, {_METHOD}. Each equity has its standard error."
    if not advice.plays:
        return [*_cube_lines(match, advice, rollout.error, rollout.errors), method]
    choice = await computer.choose(match, level)
    words = [describe(Played(0, play.steps)) for play, _ in advice.plays]
    width, rows = max(map(len, words)), zip(words, advice.plays, rollout.errors, rollout.gap_errors, strict=True)
    ranked = [
        f"{place:3}. {text:<{width}}  {equity_words(prospects.equity, error)}"
        f" ({equity_words(prospects.equity - advice.prospects.equity, gap_error)})"
        f"  {chances_words(prospects)}{f'  <- {level}' if play.result == choice.result else ''}"
        for place, (text, (play, prospects), error, gap_error) in enumerate(rows, 1)
    ]
    return [*ranked, method]


async def _reply(computer: Computer, match: Match, level: Level, trials: int | None) -> dict[str, object]:
    """The answer to one request of a batch. Only a rollout can do without the dice."""
    reply: dict[str, object] = {}
    if match.game.dice or not trials:
        play = await computer.choose(require_dice(match), level)
        reply = {"play": format_play(play.steps), "result": format_position(play.result)}
    return reply | {"rollout": _as_json(*await _roll_out(computer, match, trials))} if trials else reply


def _as_json(rollout: Rollout, advice: Hint) -> dict[str, object]:
    def figure(equity: float, error: float) -> dict[str, object]:
        return {"equity": equity, "standard_error": error}

    found = {"trials": rollout.trials, "method": _METHOD, "best": describe(advice.best)}
    found |= figure(advice.prospects.equity, rollout.error)
    if advice.plays:
        found["plays"] = [
            {"play": format_play(play.steps), "result": format_position(play.result)}
            | figure(prospects.equity, error)
            | {"gap_standard_error": gap_error}
            for (play, prospects), error, gap_error in zip(
                advice.plays, rollout.errors, rollout.gap_errors, strict=True
            )
        ]
    if cube := advice.cube:
        figures = map(figure, (cube.no_double, cube.double_take, cube.double_pass), (*rollout.errors, 0.0))
        found["cube"] = dict(zip(("no_double", "double_take", "double_pass"), figures, strict=True))
    return found
