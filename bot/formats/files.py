"""Match files in and out, whichever form they have."""

import re
from typing import NamedTuple

from bot.engine import BACKGAMMON, Awarded, Illegal, Misplayed, Played, Record, Refusal, Unreadable

from .decoding import decode_lines
from .lenient import LenientReader
from .mat_reader import SheetReader, count_events
from .mat_sheet import scan
from .mat_writer import write_mat
from .positions import is_position
from .sgf_sheet import scan_sgf, sgf_start
from .sheet import Sheet
from .text_form import count_written_events, is_text_form, read_text_form, write_text_form

MAX_FILE_BYTES = 1024 * 1024
MAX_EVENTS = 12_000
"""About three times a long match's. A review's cost goes by its events."""

_SPARE_EVENTS = 1000
_EVENTS_A_PLAY = 3
_GNU_BOARD = re.compile(r" *GNU Backgammon +\S.*: *\S{14} *")


class Reading(NamedTuple):
    """A match that was read leniently. Each slip names its place and what was done about it."""

    record: Record
    slips: tuple[Refusal, ...] = ()


def check_size(size: int) -> None:
    """Raise Unreadable if a file of this many bytes is too large to be read."""
    if size > MAX_FILE_BYTES:
        raise Unreadable("That file is larger than 1 MB, which is the limit. A long match takes about 20 KB.")


def read_match(data: bytes) -> Record:
    """The match in a file, checked against the rules. Its last game may be unfinished.

    A refusal names the cause and, where there is one, the game and the move.
    """
    lines = _lines(data)
    return _bounded(read_text_form(lines) if is_text_form(lines) else SheetReader.through(_sheet(lines)).record)


def read_leniently(data: bytes, max_events: int | None = MAX_EVENTS) -> Reading:
    """Like `read_match`, but past a transcriber's slips, so that the record may hold Misplayed and Awarded.

    A file with over `max_events` is refused before any of it is played through, which is the costly part.
    """
    lines = _lines(data)
    if is_text_form(lines):
        _check_events(count_written_events(lines), max_events)
        return Reading(_bounded(read_text_form(lines), max_events))
    sheet = _sheet(lines)
    _check_events(count_events(sheet), max_events)
    reader = LenientReader.through(sheet)
    if reader.first_fault and not any(isinstance(event, Played | Awarded) for event in reader.events):
        raise reader.first_fault
    return Reading(_bounded(reader.record, max_events), tuple(reader.slips))


def write_match(record: Record) -> tuple[str, str]:
    """A file name's suffix, and the text to be saved under it as UTF-8."""
    if any(isinstance(event, Misplayed | Awarded) for event in record.events):
        raise Illegal("A match that was read past its slips cannot be written again.")
    if record.start.variant is BACKGAMMON:
        return ".mat", write_mat(record)
    return ".txt", write_text_form(record)


def _lines(data: bytes) -> list[str]:
    check_size(len(data))
    return decode_lines(data)


def _sheet(lines: list[str]) -> Sheet:
    text = "\n".join(lines)
    if (start := sgf_start(text)) is not None:
        return scan_sgf(text[start:])
    sheet = scan(lines)
    if any(game.score for game in sheet.games):
        return sheet
    if any(_GNU_BOARD.fullmatch(line[:200].expandtabs()) for line in lines):
        raise Unreadable(
            "That is GNU Backgammon's text export. Save the match as .sgf, or export it as .mat, and send that."
        )
    if is_position(text):
        raise Unreadable("That is a position, not a match. Ask for a hint with it instead.")
    return sheet


def _check_events(events: int, max_events: int | None) -> None:
    if max_events and events > max_events:
        raise Unreadable(
            "That file has over {most} rolls, plays and other actions, which is the limit. Send a part of it.",
            most=max_events,
        )


def _bounded(record: Record, max_events: int | None = None) -> Record:
    _check_events(events := len(record.events), max_events)
    plays = sum(isinstance(event, Played | Misplayed) for event in record.events)
    if events > _SPARE_EVENTS + _EVENTS_A_PLAY * plays:
        raise Unreadable(
            "That file has {events} actions and only {plays} plays, so it is no real match.", events=events, plays=plays
        )
    return record
