"""Match files in and out, whichever form they have."""

from bot.engine import BACKGAMMON, Record, Unreadable

from .decoding import decode_lines
from .mat_reader import read_mat
from .mat_writer import write_mat
from .text_form import is_text_form, read_text_form, write_text_form

MAX_FILE_BYTES = 1024 * 1024


def check_size(size: int) -> None:
    """Raise Unreadable if a file of this many bytes is too large to be read."""
    if size > MAX_FILE_BYTES:
        raise Unreadable("That file is larger than 1 MB, which is the limit. A long match takes about 20 KB.")


def read_match(data: bytes) -> Record:
    """The match in a file, checked against the rules. Its last game may be unfinished.

    A refusal names the cause and, where there is one, the game and the move.
    """
    check_size(len(data))
    lines = decode_lines(data)
    return read_text_form(lines) if is_text_form(lines) else read_mat(lines)


def write_match(record: Record) -> tuple[str, str]:
    """A file name's suffix, and the text to be saved under it as UTF-8."""
    if record.start.variant is BACKGAMMON:
        return ".mat", write_mat(record)
    return ".txt", write_text_form(record)
