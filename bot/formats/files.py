"""Reads and writes match files: decodes their bytes, tells their forms apart and enforces the limits."""

import re
from contextlib import suppress
from typing import NamedTuple

import chardet

from bot.engine import BACKGAMMON, Awarded, Illegal, Match, Misplayed, Played, Record, Refusal, Unreadable

from .lenient import LenientReader
from .mat import scan_mat, write_mat
from .positions import COLOUR_CODE, is_position, read_position
from .sgf import scan_sgf, sgf_start
from .sheet import Sheet
from .sheet_reader import SheetReader, count_events
from .text_form import count_written_events, is_text_form, read_text_form, write_text_form
from .xg import scan_xg
from .xg_records import is_xg

MAX_FILE_BYTES = 1024 * 1024
MAX_PACKED_BYTES = 8 * 1024 * 1024
"""For an .xg file, which is mostly analysis, and for a .zip."""
PACKED_SUFFIXES = (".xg", ".xgp", ".zip")
MAX_EVENTS = 12_000
"""The most that a review takes, whose cost goes by them: about three times a long match's."""

_SPARE_EVENTS = 1000
_EVENTS_A_PLAY = 3
_GNU_BOARD = re.compile(r" *GNU Backgammon +\S.*: *\S{14} *")

_ENCODINGS = (
    *("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "utf-32-le", "utf-32-be"),
    *("cp1251", "cp1252", "cp1254", "cp1256"),
)
_SGF_ENCODING = re.compile(rb"\bCA\s*+\[\s*+([-\w]{1,40})\s*+\]")
_ASCII_PROBE = r"[\u0041+~]"
_ASCII_WORD = re.compile(rb"(?<=[ \n\]])[!-\\^-~]*+[\s\]]")
_PADDING = re.compile(rb"(?<!\0)\0{4,}+\Z|\x1a\Z|" + COLOUR_CODE.encode())
_INVISIBLE = re.compile(rf"[\ufeff\u200b\x1a]|{COLOUR_CODE}")
_ODD_SPACE = re.compile(r"[^\S\r\n\t ]")


class Reading(NamedTuple):
    """A match that was read leniently, with its slips. Each names its place and what was done about it."""

    record: Record
    slips: tuple[Refusal, ...] = ()


def check_size(size: int, *, packed: bool = False) -> None:
    """Raise Unreadable if a file of this many bytes is too large to be read."""
    if packed and size > MAX_PACKED_BYTES:
        raise Unreadable("That file is larger than {most} MB, which is the limit.", most=MAX_PACKED_BYTES >> 20)
    if not packed and size > MAX_FILE_BYTES:
        raise Unreadable("That file is larger than 1 MB, which is the limit. A long match takes about 20 KB.")


def read_match(data: bytes) -> Record:
    """The match in a file, checked against the rules. Its last game may be unfinished.

    A refusal names the cause and, where there is one, the game and the move.
    """
    scanned = _scan(data)
    if isinstance(scanned, Match):
        raise _only_a_position()
    return _within_limits(
        SheetReader.read_whole(scanned).record if isinstance(scanned, Sheet) else read_text_form(scanned)
    )


def read_leniently(data: bytes, max_events: int | None = MAX_EVENTS) -> Reading:
    """The match in a file, read on past a transcriber's slips. The record may hold Misplayed and Awarded."""
    found = read_match_or_position(data, max_events)
    if isinstance(found, Match):
        raise _only_a_position()
    return found


def read_match_or_position(data: bytes, max_events: int | None = MAX_EVENTS) -> Reading | Match:
    """The position in an .xgp file, or else the match, read leniently.

    A file with over `max_events` is refused before any of it is played through, which is the costly part.
    """
    scanned = _scan(data)
    if isinstance(scanned, Match):
        return scanned
    if not isinstance(scanned, Sheet):
        _check_events(count_written_events(scanned), max_events)
        return Reading(_within_limits(read_text_form(scanned), max_events))
    _check_events(count_events(scanned), max_events)
    reader = LenientReader.read_whole(scanned)
    if reader.first_fault and not any(isinstance(event, Played | Awarded) for event in reader.events):
        raise reader.first_fault
    return Reading(_within_limits(reader.record, max_events), tuple(reader.slips))


def read_position_file(data: bytes) -> Match:
    """The position in an .xgp file, or in a text file that holds a paste."""
    found = _scan(data) if is_xg(data) else read_position(None, "\n".join(decode_lines(data)))
    if not isinstance(found, Match):
        raise Unreadable("That is a match, not a position. Ask for a review of it instead.")
    return found


def write_match(record: Record) -> tuple[str, str]:
    """The match as a file: the suffix of its name, and its text, to be saved as UTF-8."""
    if any(isinstance(event, Misplayed | Awarded) for event in record.events):
        raise Illegal("A match that was read past its slips cannot be written again.")
    if record.start.variant is BACKGAMMON and not record.is_from_position:
        return ".mat", write_mat(record)
    return ".txt", write_text_form(record)


def _scan(data: bytes) -> Sheet | Match | list[str]:
    """What a file says before it is played through: a score sheet, a position, or the lines of our own text form."""
    if is_xg(data):
        check_size(len(data), packed=True)
        return scan_xg(data)
    lines = decode_lines(data)
    return lines if is_text_form(lines) else _sheet(lines)


def _only_a_position() -> Unreadable:
    return Unreadable("That is a position, not a match. Ask for a hint with it instead.")


def _sheet(lines: list[str]) -> Sheet:
    """Scan an .sgf or a .mat file, and refuse by name what people send in mistake for one."""
    text = "\n".join(lines)
    if (start := sgf_start(text)) is not None:
        return scan_sgf(text[start:])
    sheet = scan_mat(lines)
    if any(game.score for game in sheet.games):
        return sheet
    if any(_GNU_BOARD.fullmatch(line[:200].expandtabs()) for line in lines):
        raise Unreadable(
            "That is GNU Backgammon's text export. Save the match as .sgf, or export it as .mat, and send that."
        )
    if is_position(text):
        raise _only_a_position()
    return sheet


def _check_events(events: int, max_events: int | None) -> None:
    if max_events and events > max_events:
        raise Unreadable(
            "That file has over {most} rolls, plays and other actions, which is the limit. Send a part of it.",
            most=max_events,
        )


def _within_limits(record: Record, max_events: int | None = None) -> Record:
    """The record, unless it has too many events in all, or too many for its plays."""
    _check_events(events := len(record.events), max_events)
    plays = sum(isinstance(event, Played | Misplayed) for event in record.events)
    if events > _SPARE_EVENTS + _EVENTS_A_PLAY * plays:
        raise Unreadable(
            "That file has {events} actions and only {plays} plays, so it is no real match.", events=events, plays=plays
        )
    return record


def decode_lines(data: bytes) -> list[str]:
    """The lines of a text file. The last is empty if the file ends with a newline."""
    check_size(len(data))
    # Only the names tell code pages apart, and the moves around them would outweigh them.
    sample = _ASCII_WORD.sub(b"", _PADDING.sub(b"", data))
    detected = chardet.detect(sample, include_encodings=_ENCODINGS, compat_names=False)
    kind, encoding = detected["mime_type"] or "", _declared_encoding(data) or detected["encoding"]
    if kind.startswith("image/"):
        raise Unreadable("That is a picture. Send the match as a .mat or .txt file.")
    if not kind.startswith(("text/", "application/octet-stream")) or data.startswith(rb"{\rtf"):
        raise Unreadable("That is an archive or a document. Send the match as a plain .mat or .txt file.")
    if not encoding:
        raise Unreadable("That is a binary file. Send the match as a .mat or .txt file.")
    text = _INVISIBLE.sub("", data.decode(encoding, errors="replace")).rstrip("\0")
    if not text.strip():
        raise Unreadable("That file is empty.")
    return re.split(r"\r\n|\r|\n", _ODD_SPACE.sub(" ", text))


def _declared_encoding(data: bytes) -> str | None:
    """The encoding that an .sgf file names in `CA`. The name was read as ASCII, so only an extension of it counts."""
    if declared := _SGF_ENCODING.search(data):
        with suppress(LookupError, UnicodeError):
            if _ASCII_PROBE.encode().decode(name := declared[1].decode(), errors="replace") == _ASCII_PROBE:
                return name
    return None
