"""`nardbot replay`."""

import json
from pathlib import Path
from typing import Annotated

import typer

from bot.engine import Awarded, Ending, Match, Record
from bot.formats import MAX_FILE_BYTES, Reading, read_leniently, read_match

File = Annotated[Path, typer.Argument(help="A .mat, .sgf or .txt match file.", readable=False, show_default=False)]
Json = Annotated[bool, typer.Option("--json", help="Print one JSON object.")]
Lenient = Annotated[bool, typer.Option("--lenient", help="Read on past a transcriber's slips, and name each.")]

_HOW = {
    Ending.PASSED: ", double passed",
    Ending.RESIGNED: ", by resignation",
    Ending.CONCEDED: ", match conceded",
    Ending.TIMED_OUT: ", on time",
}


def replay(file: File, as_json: Json = False, lenient: Lenient = False) -> None:
    """Play a match file through the rules and print its result."""
    record, slips = open_match(file, lenient=lenient)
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
    print(heading(record))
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


def open_match(file: Path, *, lenient: bool) -> Reading:
    data = _read_file(file)
    # Here a long file holds up nobody else.
    return read_leniently(data, max_events=None) if lenient else Reading(read_match(data))


def heading(record: Record) -> str:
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
    how = ", as the file says" if skipped else _HOW.get(result.ending, "")
    return f"{record.names[result.winner]} wins {points}{how}"
