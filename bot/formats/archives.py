"""Reads a .zip of match files, within limits that hold whatever its index claims."""

import zlib
from collections.abc import Callable, Iterator
from io import BytesIO
from pathlib import PurePosixPath
from typing import NamedTuple
from zipfile import ZIP_DEFLATED, ZIP_STORED, BadZipFile, ZipFile, ZipInfo

from bot.engine import Refusal, Unreadable

from . import xg_records
from .files import MAX_PACKED_BYTES, Reading, check_size

MAX_MEMBERS = 2000
"""Enough for the matches of the largest tournament."""
MAX_UNPACKED_BYTES = 64 * 2**20
"""Of all the members together, and of the records within those that are .xg files."""

_ENTRY = b"PK\x01\x02"
_MOST_ENTRIES = 10 * MAX_MEMBERS
"""With folders and hidden files. The whole index is loaded before anything can be counted."""
_DOCUMENT_PARTS = {"[Content_Types].xml", "mimetype"}
_ENCRYPTED = 1
_DAMAGE = (BadZipFile, zlib.error, EOFError, NotImplementedError, OverflowError, ValueError)


class Member(NamedTuple):
    """A file in an archive, with its match or the reason why it has none."""

    name: str
    content: Reading | Refusal


def is_archive(data: bytes) -> bool:
    return data.startswith((b"PK\x03\x04", b"PK\x05\x06"))


def read_archive(data: bytes, read: Callable[[bytes], Reading], most: int = MAX_MEMBERS) -> Iterator[Member]:
    """Each file in turn, as `read` reads it. Folders and hidden files are passed over."""
    check_size(len(data), packed=True)
    too_many = Unreadable("That archive holds over {most} files, which is the limit. Send a part of it.", most=most)
    if data.count(_ENTRY) > _MOST_ENTRIES:
        raise too_many
    try:
        archive = ZipFile(BytesIO(data))
    except _DAMAGE:
        raise Unreadable("That archive is damaged or cut off.") from None
    if _DOCUMENT_PARTS.intersection(archive.namelist()):
        raise Unreadable("That is an archive or a document. Send the match as a plain .mat or .txt file.")
    entries = list(filter(_is_visible_file, archive.infolist()))
    if not entries:
        raise Unreadable("That file is empty.")
    if len(entries) > most:
        raise too_many
    unpacker = _Unpacker(archive)
    for entry in entries:
        try:
            content: Reading | Refusal = read(unpacker.unpack(entry))
        except Refusal as refusal:
            # Its traceback would keep the unpacked bytes.
            content = type(refusal)(refusal.template, **refusal.values)
        yield Member(entry.filename, content)


def _is_visible_file(entry: ZipInfo) -> bool:
    path = PurePosixPath(entry.filename)
    return not (entry.filename.endswith("/") or path.name.startswith(".") or "__MACOSX" in path.parts)


class _Unpacker:
    """Unpacks the members of one archive, each only as far as its stated size, and all within one limit."""

    def __init__(self, archive: ZipFile) -> None:
        self._archive = archive
        self._left = MAX_UNPACKED_BYTES

    def unpack(self, entry: ZipInfo) -> bytes:
        # zipfile cannot stop bzip2 or LZMA at a size.
        if entry.flag_bits & _ENCRYPTED or entry.compress_type not in (ZIP_STORED, ZIP_DEFLATED):
            raise Unreadable("That file has a password or an unusual compression. Pack it as an ordinary .zip.")
        if entry.file_size > MAX_PACKED_BYTES:
            raise Unreadable("That file unpacks to over {most} MB, which is the limit.", most=MAX_PACKED_BYTES >> 20)
        self._spend(entry.file_size)
        try:
            with self._archive.open(entry) as stream:
                data = stream.read(entry.file_size)
        except _DAMAGE:
            raise Unreadable("That archive is damaged or cut off.") from None
        if xg_records.is_xg(data):
            self._spend(xg_records.unpacked_size(data))
        return data

    def _spend(self, size: int) -> None:
        if size > self._left:
            raise Unreadable(
                "With this file the archive unpacks to over {most} MB, which is the limit.",
                most=MAX_UNPACKED_BYTES >> 20,
            )
        self._left -= size
