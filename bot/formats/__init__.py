"""The formats that players already use: match files, XGIDs and GNU IDs. See docs/players/formats.md.

    record = read_match(data)                     # bytes of a .mat, an .sgf, an .xg or our own text form
    record, slips = read_leniently(data)          # the same, past a transcriber's slips
    archives.read_archive(data, read_leniently)   # each file of a .zip, with its match or its refusal
    suffix, text = write_match(record)            # (".mat", ...) for backgammon, (".txt", ...) for the others
    match = read_position(variant, text, dice)    # position text, or any paste with an XGID or a GNU ID
    match = read_position_file(data)              # bytes of an .xgp
    write_position(match)                         # a line that reads back with its game, dice, cube and score
    write_xgid(match)                             # for a variant that `has_ids`

Whatever cannot be read raises a `Refusal`. Reading or writing a match plays it through the rules, at about a
millisecond a move, so keep it off the event loop. `check_size` refuses a file before it is downloaded.
"""

from .files import MAX_FILE_BYTES, Reading, check_size, read_leniently, read_match, read_position_file, write_match
from .ids import write_xgid
from .positions import has_ids, read_position, write_position
from .sheet import move_numbers

__all__ = [
    "MAX_FILE_BYTES",
    "Reading",
    "check_size",
    "has_ids",
    "move_numbers",
    "read_leniently",
    "read_match",
    "read_position",
    "read_position_file",
    "write_match",
    "write_position",
    "write_xgid",
]
