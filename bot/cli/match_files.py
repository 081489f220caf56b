"""The commands that read a match's file: `replay`, `review` and `verify`."""

import asyncio
import json
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from typing import Annotated, Any

import typer

from bot.computer import Computer, Engine, Mistake, Review
from bot.computer.reasons import reasons
from bot.engine import Awarded, Ending, Match, Phase, Played, Record, Refusal, Unreadable, format_position
from bot.formats import (
    Reading,
    check_size,
    has_ids,
    read_leniently,
    read_match,
    write_position,
    write_xgid,
)
from bot.formats.archives import is_archive, read_archive
from bot.formats.sheet import one_line

from .positions import chances_words, cube_lines, describe, quiet_computer, read_file

File = Annotated[
    Path,
    typer.Argument(help="A .mat, .sgf, .xg, .txt or .zip file.", readable=False, show_default=False),
]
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
    """Play a match file, or each in a .zip, through the rules and print its result."""
    report = partial(_replay_json, lenient=lenient) if as_json else _replay_lines
    _report(file, _leniently if lenient else _strictly, report, as_json=as_json)


def _strictly(data: bytes) -> Reading:
    return Reading(read_match(data))


def _leniently(data: bytes) -> Reading:
    # Here a long file holds up nobody else.
    return read_leniently(data, max_events=None)


def _report(file: Path, read: Callable[[bytes], Reading], report: Callable[[Reading], Any], *, as_json: bool) -> None:
    """Print the lines or the JSON that `report` gives for a match, or for each in an archive."""
    data = read_file(file)
    if not is_archive(data):
        found = report(read(data))
        print(json.dumps(found) if as_json else "\n".join(found))
        return
    listed, unread = [], []
    for name, content in read_archive(data, read):
        if isinstance(content, Refusal):
            unread.append(name)
            listed.append({"file": name, "error": str(content)})
        if not as_json:
            lines = [f"Not read: {content}"] if isinstance(content, Refusal) else report(content)
            print(f"{one_line(name)}:", *lines, "", sep="\n", flush=True)
        elif not isinstance(content, Refusal):
            listed.append({"file": name, **report(content)})
    if as_json:
        print(json.dumps({"files": listed}))
    if unread:
        raise Unreadable("Not read: {files}", files=", ".join(map(one_line, unread)))


def _games(record: Record) -> tuple[list[Match], set[int]]:
    """The last state of each game, and the numbers of those that were skipped."""
    moments = list(record.walk())
    games = list({after.number: after for _, _, after in moments}.values()) or [record.start]
    return games, {after.number for _, event, after in moments if isinstance(event, Awarded)}


def _replay_json(reading: Reading, *, lenient: bool) -> dict[str, Any]:
    results = [game.game.result for game in _games(reading.record)[0]]
    listed = [{"winner": result and result.winner, "points": result.points if result else None} for result in results]
    warnings = {"warnings": list(map(str, reading.slips))} if lenient else {}
    return {"length": reading.record.start.length, "games": listed, **warnings}


def _replay_lines(reading: Reading) -> Iterator[str]:
    record, slips = reading
    games, skipped = _games(record)
    yield _heading(record)
    yield from (f"Warning: {slip}" for slip in slips)
    for game in games:
        yield f"Game {game.number}: {_outcome(record, game, skipped=game.number in skipped)}"
    last = games[-1]
    score = "{} {} - {} {}".format(record.names[0], *last.score, record.names[1])
    if not last.length:
        yield score
    elif last.winner is None:
        yield f"{score}. The match is unfinished."
    else:
        yield f"{score}. {record.names[last.winner]} wins the match."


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
    """Find the errors and the error rates in a match file, or in each in a .zip."""
    computer = quiet_computer()
    with asyncio.Runner() as runner:

        def report(reading: Reading) -> object:
            record, slips = reading
            verdict = runner.run(_with_progress(computer, record))
            if as_json:
                return _review_json(record, verdict) | {"warnings": list(map(str, slips))}
            return _review_lines(record, verdict, slips)

        try:
            _report(file, _leniently, report, as_json=as_json)
        finally:
            runner.run(computer.close())


async def _with_progress(computer: Computer, record: Record) -> Review:
    from rich.console import Console
    from rich.progress import Progress

    console = Console(stderr=True)
    with Progress(console=console, transient=True, disable=not console.is_terminal) as bar:
        task = bar.add_task("Reviewing", total=len(record.events))
        return await computer.review(record, lambda done, _: bar.update(task, completed=done))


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

    check_size(len(data := read_file(file)))
    proof = Proof.loads(data)
    proof.verify(commitment)
    print(f"All {len(proof.rolls)} rolls follow from the seed, whose commitment is {proof.commitment}.")
    if commitment is None:
        print("Check that this is the commitment that you saw before the first roll.")
