"""`nardbot replay`."""

import json
from pathlib import Path
from typing import Annotated

import typer

from bot.engine import Ending, Match, Record
from bot.formats import MAX_FILE_BYTES, read_match

File = Annotated[Path, typer.Argument(help="A .mat or .txt match file.", readable=False, show_default=False)]
Json = Annotated[bool, typer.Option("--json", help="Print one JSON object.")]

_HOW = {
    Ending.PASSED: ", double passed",
    Ending.RESIGNED: ", by resignation",
    Ending.CONCEDED: ", match conceded",
    Ending.TIMED_OUT: ", on time",
}


def replay(file: File, as_json: Json = False) -> None:
    """Play a match file through the rules and print its result."""
    record = open_record(file)
    games = list({after.number: after for _, _, after in record.walk()}.values()) or [record.start]
    if as_json:
        results = [game.game.result for game in games]
        listed = [
            {"winner": result and result.winner, "points": result.points if result else None} for result in results
        ]
        print(json.dumps({"length": record.start.length, "games": listed}))
        return
    print(heading(record))
    for game in games:
        print(f"Game {game.number}: {_outcome(record, game)}")
    last = games[-1]
    score = "{} {} - {} {}".format(record.names[0], *last.score, record.names[1])
    if not last.length:
        print(score)
    elif last.winner is None:
        print(f"{score}. The match is unfinished.")
    else:
        print(f"{score}. {record.names[last.winner]} wins the match.")


def open_record(file: Path) -> Record:
    with file.open("rb") as stream:
        return read_match(stream.read(MAX_FILE_BYTES + 1))


def heading(record: Record) -> str:
    start = record.start
    length = f"{start.length}-point match" if start.length else "single games"
    return "{}, {}: {} against {}".format(start.variant.title, length, *record.names)


def _outcome(record: Record, game: Match) -> str:
    result = game.game.result
    if result is None:
        return "unfinished"
    if result.winner is None:
        return "drawn"
    points = f"{result.points} point{'s' * (result.points != 1)}"
    return f"{record.names[result.winner]} wins {points}{_HOW.get(result.ending, '')}"
