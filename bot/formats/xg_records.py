"""Unpacks the records of an eXtreme Gammon file. xgparse knows their layout.

Its own importer writes to temporary files with no limit, so the two parts that are needed are inflated here.
"""

import struct
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from io import BytesIO

from xgparse.xgstruct import GameRecord, read_game_record
from xgparse.xgzarc import ArchiveRecord, FileRecord

from bot.engine import Unreadable

MAX_UNPACKED_BYTES = 32 * 2**20
"""A turn takes two records of 2,560 bytes, so this is over 6,000 turns."""

_MOST_PARTS = 16
_RECORDS_PART = "temp.xg"


def is_xg(data: bytes) -> bool:
    """Whether a file is an .xg or an .xgp, which differ only in how many records they hold."""
    return data.startswith(b"RGMH")


def damaged() -> Unreadable:
    return Unreadable("That eXtreme Gammon file is damaged or cut off.")


def unpacked_size(data: bytes) -> int:
    """The size that the file gives for its records. No more than this is ever unpacked."""
    with _refusing_damage():
        return int(_find_records(data)[0].osize)


def read_records(data: bytes) -> Iterator[GameRecord]:
    """The file's records, one at a time, since each holds much analysis."""
    with _refusing_damage():
        part, packed = _find_records(data)
        unpacked = _inflate(packed, part.osize) if part.compressed else packed
        if len(unpacked) != part.osize or zlib.crc32(unpacked) != part.crc:
            raise damaged()
        stream, version = BytesIO(unpacked), -1
        while record := read_game_record(stream, version):
            version = record.version
            yield record


def _find_records(data: bytes) -> tuple[FileRecord, bytes]:
    """The index's entry for the records, and their packed bytes. A file ends with its parts, an index and a trailer."""
    trailer = ArchiveRecord.from_stream(BytesIO(data[-ArchiveRecord.SIZE :]))
    index_start = len(data) - ArchiveRecord.SIZE - trailer.registrysize
    index = data[index_start:]
    stream = BytesIO(_inflate(index, _MOST_PARTS * FileRecord.SIZE) if trailer.compressedregistry else index)
    for _ in range(min(trailer.filecount, _MOST_PARTS)):
        if (part := FileRecord.from_stream(stream)).name == _RECORDS_PART and part.osize > 0:
            if part.osize > MAX_UNPACKED_BYTES:
                raise Unreadable(
                    "That file unpacks to over {most} MB, which is the limit.", most=MAX_UNPACKED_BYTES >> 20
                )
            start = index_start - trailer.archivesize + part.start
            return part, data[start : start + part.csize]
    raise damaged()


def _inflate(packed: bytes, most: int) -> bytes:
    return zlib.decompressobj().decompress(packed, most)


@contextmanager
def _refusing_damage() -> Iterator[None]:
    try:
        yield
    except (struct.error, zlib.error, EOFError, OverflowError, ValueError):
        raise damaged() from None
