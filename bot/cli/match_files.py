"""The commands that read a match's file: `replay`, `review` and `verify`."""

import asyncio
import json
from collections.abc import Iterator
from pathlib import Path
from typing import Annotated, Any

import typer

from bot.computer import Engine, Mistake, Review
from bot.computer.reasons import reasons
from bot.engine import Awarded, Ending, Match, Phase, Played, Record, Refusal, format_position
from bot.formats import (
    MAX_FILE_BYTES,
    Reading,
    check_size,
    has_ids,
    read_leniently,
    read_match,
    write_position,
    write_xgid,
)

from .positions import chances_words, cube_lines, describe, quiet_computer

File = Annotated[Path, typer.Argument(help="A .mat, .sgf or .txt match file.", readable=False, show_default=False)]
Json = Annotated[bool, typer.Option("--json", help="Print one JSON object.")]
Lenient = Annotated[bool, typer.Option("--lenient", help="Read on past a transcriber's slips, and name each.")]

_ENDING_WORDS = {
    Ending.PASSED: ", double passed",
    Ending.RESIGNED: ", by resignation",
    Ending.CONCEDED: ", match conceded",
    Ending.TIMED_OUT: ", on time",
}

_ERRORS_LISTED = 10


def replay(file: File, as_json: Json = False, lenient: Lenient = False) -> None:
    """Play a match file through the rules and print its result."""
    record, slips = _open_match(file, lenient=lenient)
    moments = list(record.walk())
    games = list({after.number: after for _, _, after in moments}.values()) or [record.start]
    if as_json:
        results = [game.game.result for game in games]
        listed = [
            {"winner": result and result.winner, "points": result.points if result else None} for result in results
        ]
        warnings = {"warnings": list(map(str, slips))} if lenient else {}
        print(json.dumps({"length": record.start.length, "games": listed, **warnings}))
        return
    print(_heading(record))
    for slip in slips:
        print(f"Warning: {slip}")
    skipped = {after.number for _, event, after in moments if isinstance(event, Awarded)}
    for game in games:
        print(f"Game {game.number}: {_outcome(record, game, skipped=game.number in skipped)}")
    last = games[-1]
    score = "{} {} - {} {}".format(record.names[0], *last.score, record.names[1])
    if not last.length:
        print(score)
    elif last.winner is None:
        print(f"{score}. The match is unfinished.")
    else:
        print(f"{score}. {record.names[last.winner]} wins the match.")


def _read_file(file: Path) -> bytes:
    """Read a file, stopping one byte past the limit so that a larger one is refused."""
    with file.open("rb") as stream:
        return stream.read(MAX_FILE_BYTES + 1)


def _open_match(file: Path, *, lenient: bool) -> Reading:
    data = _read_file(file)
    # Here a long file holds up nobody else.
    return read_leniently(data, max_events=None) if lenient else Reading(read_match(data))


def _heading(record: Record) -> str:
    """Return one line that names the game, the match's length and the players."""
    start = record.start
    length = f"{start.length}-point match" if start.length else "single games"
    if rules := ["the Jacoby rule"] * start.jacoby + ["beavers"] * start.beavers:
        length = f"money session with {' and '.join(rules)}"
    return "{}, {}: {} against {}".format(start.variant.title, length, *record.names)


def _outcome(record: Record, game: Match, *, skipped: bool) -> str:
    result = game.game.result
    if result is None:
        return "unfinished"
    if result.winner is None:
        return "no result" if skipped else "drawn"
    points = f"{result.points} point{'s' * (result.points != 1)}"
    how = ", as the file says" if skipped else _ENDING_WORDS.get(result.ending, "")
    return f"{record.names[result.winner]} wins {points}{how}"


def review(file: File, as_json: Json = False) -> None:
    """Find the errors and the error rates in a match file."""
    record, slips = _open_match(file, lenient=True)
    verdict = asyncio.run(_with_progress(record))
    if as_json:
        print(json.dumps(_review_json(record, verdict) | {"warnings": list(map(str, slips))}))
    else:
        print("\n".join(_review_lines(record, verdict, slips)))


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


def _review_json(record: Record, verdict: Review) -> dict[str, Any]:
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


def _review_lines(record: Record, verdict: Review, slips: tuple[Refusal, ...]) -> Iterator[str]:
    yield _heading(record) + ("" if verdict.finished else " (unfinished)")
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
    for mistake in verdict.mistakes[:_ERRORS_LISTED]:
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


def verify(
    file: Annotated[Path, typer.Argument(help="The file that /fair gives after a match.")],
    commitment: Annotated[str | None, typer.Option(help="The commitment that you saw before the first roll.")] = None,
) -> None:
    """Recompute every roll of a match from its dice proof."""
    from bot.features.match.model.fair_dice import Proof

    check_size(len(data := _read_file(file)))
    proof = Proof.loads(data)
    proof.verify(commitment)
    print(f"All {len(proof.rolls)} rolls follow from the seed, whose commitment is {proof.commitment}.")
    if commitment is None:
        print("Check that this is the commitment that you saw before the first roll.")
