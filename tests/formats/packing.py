"""Builds .xg, .xgp and .zip files. The offsets are those of eXtreme Gammon's records, counted apart from the reader."""

import struct
import zlib
from io import BytesIO
from zipfile import ZIP_DEFLATED, ZipFile

from bot.engine import Beavered, Doubled, Opened, Passed, Phase, Played, Took

MONEY = 99999


def _record(kind, *fields):
    record = bytearray(2560)
    record[8] = kind
    for offset, layout, *values in fields:
        struct.pack_into(f"<{layout}", record, offset, *values)
    return bytes(record)


def _points(position):
    """The 26 signed counts, with the position's mover as the positive side."""
    return [position.mover[point] * (point > 0) - position.opponent[25 - point] * (point < 25) for point in range(26)]


def _sign(seat):
    return 1 - 2 * seat


def _cube(game):
    return _sign(game.cube.owner or 0) * (game.cube.value.bit_length() - 1)


def match_header(match, names=("Ann", "Bob"), variation=0):
    first, second = (name.encode("utf-16-le") for name in names)
    rules = (92, "llBBB", match.length or MONEY, variation, True, match.jacoby, match.beavers)
    return _record(0, rules, (552, "l4s", 30, b"DMLI"), (880, "258s258s", first, second))


def game_header(match, start=None):
    points = _points(start or match.variant.start)
    return _record(1, (12, "llB26b", *match.score, match.game.crawford, *points), (48, "l", match.number))


def cube_record(game, double=0, take=-1, beaver=-1):
    fields = (_sign(game.mover), double, take, beaver, -1, _cube(game))
    return _record(2, (12, "6l26b", *fields, *_points(game.seen_by(0))))


def move_record(game, steps=(), result=None, invalid=0):
    """The board before a play is player 1's, and the one after it the mover's. Bearing off may overshoot."""
    pairs = [point for step in steps for point in (step.source - 1, step.target - 1)]
    after = _points(result) if result else [0] * 26
    turn = (_sign(game.mover), *[*pairs, -1, *[7] * 8][:8], *game.dice, _cube(game))
    return _record(3, (9, "52b", *_points(game.seen_by(0)), *after), (64, "12l", *turn), (2480, "l", invalid))


def records_of(record):
    """The records of a match that has no offers to resign."""
    records, doubled, answers = [match_header(record.start, record.names)], None, []
    for before, event, after in record.walk():
        if (isinstance(event, Opened) and before.game.phase is Phase.OVER) or len(records) == 1:
            records.append(game_header(after))
        if isinstance(event, Doubled):
            doubled, answers = before.game, []
        elif isinstance(event, Beavered):
            answers.append(2)
        elif isinstance(event, Took | Passed):
            records.append(cube_record(doubled, 1, *answers, int(isinstance(event, Took))))
        elif isinstance(event, Played):
            result = after.game.seen_by(event.seat)
            records += [cube_record(before.game), move_record(before.game, event.steps, result)]
        if (result := after.game.result) and not before.game.result:
            records.append(_record(4, (24, "ll", _sign(result.winner), result.points)))
    return records


def xg_file(records, stated_size=None):
    unpacked = b"".join(records)
    packed = zlib.compress(unpacked, 1)
    sizes = (stated_size or len(unpacked), len(packed), 0, zlib.crc32(unpacked))
    index = zlib.compress(struct.pack("<256p256plllLBBxx", b"temp.xg", b"", *sizes, 0, 2))
    trailer = struct.pack("<Llllll12x", zlib.crc32(packed + index), 1, 1, len(index), len(packed), 1)
    return struct.pack("<4sll8220x", b"RGMH", 1, 8232) + packed + index + trailer


def xgp_file(match):
    game = match.game
    return xg_file(
        [match_header(match), game_header(match), cube_record(game), *([move_record(game)] if game.dice else [])]
    )


def zip_file(members, compression=ZIP_DEFLATED):
    with ZipFile(stream := BytesIO(), "w", compression, compresslevel=1) as archive:
        for name, data in members.items():
            archive.writestr(name, data)
    return stream.getvalue()
