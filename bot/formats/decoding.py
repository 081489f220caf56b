"""Decodes a match file's bytes into lines of text."""

import re
from contextlib import suppress

import chardet

from bot.engine import Unreadable

COLOUR_CODE = r"\x1b\[[0-9;]{0,20}m"
"""A terminal's colour code, which text copied from one may hold."""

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


def decode_lines(data: bytes) -> list[str]:
    """The lines of a text file. The last is empty if the file ends with a newline."""
    if data.startswith(b"RGMH"):
        raise Unreadable("That is a binary .xg file. In XG, export the match as text (.txt or .mat) and send that.")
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
