"""`nardbot review`."""

import asyncio
import json
from collections.abc import Iterator
from typing import Any

from bot.computer import Engine, Mistake, Review
from bot.computer.reasons import reasons
from bot.engine import Phase, Played, Record, Refusal, format_position
from bot.formats import has_ids, write_position, write_xgid

from .hint import chances_words, cube_lines, describe, quiet_computer
from .replay import File, Json, heading, open_match

_LISTED = 10


def review(file: File, as_json: Json = False) -> None:
    """Find the errors and the error rates in a match file."""
    record, slips = open_match(file, lenient=True)
    verdict = asyncio.run(_with_progress(record))
    if as_json:
        print(json.dumps(_data(record, verdict) | {"warnings": list(map(str, slips))}))
    else:
        print("\n".join(_lines(record, verdict, slips)))


async def _with_progress(record: Record) -> Review:
    from rich.console import Console
    from rich.progress import Progress

    console = Console(stderr=True)
    computer = quiet_computer()
    try:
        with Progress(console=console, transient=True, disable=not console.is_terminal) as bar:
            task = bar.add_task("Reviewing", total=len(record.events))
            return await computer.review(record, lambda done, _: bar.update(task, completed=done))
    finally:
        await computer.close()


def _position(mistake: Mistake) -> str:
    match = mistake.match
    return write_xgid(match) if has_ids(match.variant) else format_position(match.game.position)


def _reasons(mistake: Mistake) -> list[str]:
    if not mistake.played:
        return []
    made, best = mistake.played, mistake.candidates[0]
    return list(map(str, reasons(mistake.match, made.play, best.play, made.prospects.chances, best.prospects.chances)))


def _data(record: Record, verdict: Review) -> dict[str, Any]:
    players = [
        {
            "name": record.names[seat],
            "pr": verdict.pr(seat),
            "decisions": player.decisions,
            "loss_per_decision": player.loss_per_decision,
            **player._asdict(),
        }
        for seat, player in enumerate(verdict.players)
    ]
    errors = [
        {
            "player": mistake.seat,
            "game": mistake.game,
            "move": mistake.move,
            "position": _position(mistake),
            "paste": write_position(mistake.match),
            "dice": mistake.match.game.dice,
            "made": describe(mistake.made),
            "best": describe(mistake.best),
            "loss": mistake.loss,
            "reasons": _reasons(mistake),
        }
        for mistake in verdict.mistakes
    ]
    return {
        "players": players,
        "errors": errors,
        "chances": verdict.chances,
        "finished": verdict.finished,
        "engine": verdict.engine,
    }


def _lines(record: Record, verdict: Review, slips: tuple[Refusal, ...]) -> Iterator[str]:
    yield heading(record) + ("" if verdict.finished else " (unfinished)")
    yield "Judged by " + ("bgsage" if verdict.engine is Engine.SAGE else "this bot's own network")
    yield from (f"Warning: {slip}" for slip in slips)
    for seat, player in enumerate(verdict.players):
        yield ""
        if verdict.has_pr:
            yield f"{record.names[seat]}: PR {verdict.pr(seat):.1f} over {player.decisions} decisions"
            yield f"  checker play {verdict.as_pr(player.play_rate):.1f} over {player.play_decisions}"
            yield f"  cube {verdict.as_pr(player.cube_rate):.1f} over {player.cube_decisions}"
        else:
            yield f"{record.names[seat]}: {player.loss_per_decision:.4f} loss per decision, by this bot's network"
            yield f"  decisions {player.decisions}"
        yield f"  errors {player.errors}, of which blunders {player.blunders}"
        yield f"  luck {player.luck:+.2f}"
    yield ""
    yield "The worst errors:" if verdict.mistakes else "No errors."
    for mistake in verdict.mistakes[:_LISTED]:
        dice = mistake.match.game.dice
        roll = " with {}{}".format(*dice) if dice else ""
        yield f"  {-mistake.loss:+.3f}  game {mistake.game}, move {mistake.move}, {record.names[mistake.seat]}{roll}"
        yield f"          {describe(mistake.made)}, but the best is {describe(mistake.best)}"
        yield from (f"          {line}" for line in (write_position(mistake.match), *_grounds(mistake)))


def _grounds(mistake: Mistake) -> Iterator[str]:
    """Yield the equities and reasons that show why a decision was an error."""
    if mistake.cube and mistake.match.game.phase is not Phase.BEAVERED:
        yield from cube_lines(mistake.cube)
    if made := mistake.played:
        plays = {ranked.play.result: ranked for ranked in (*mistake.candidates, made)}
        words = {result: describe(Played(0, ranked.play.steps)) for result, ranked in plays.items()}
        width = max(map(len, words.values()))
        for result, (_, prospects) in plays.items():
            mark = "  <- played" * (result == made.play.result)
            yield f"{words[result]:<{width}}  {prospects.equity:+.3f}  {chances_words(prospects)}{mark}"
    if why := _reasons(mistake):
        yield f"Why the best: {' '.join(why)}"
