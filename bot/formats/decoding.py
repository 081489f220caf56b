"""From the bytes of a file, as people really save it, to lines of text."""

import codecs
import re

from bot.engine import Unreadable

_PICTURE = re.compile(rb"\x89PNG|\xff\xd8\xff|GIF8[79]a|RIFF....WEBP|BM....\0\0\0\0|II\*\0|MM\0\*|....ftyp", re.DOTALL)
_DOCUMENT = (b"PK\x03\x04", b"%PDF", b"{\\rtf", b"\xd0\xcf\x11\xe0", b"\x1f\x8b", b"Rar!", b"7z\xbc\xaf")
_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
    (codecs.BOM_UTF8, "utf-8"),
)
_ODD_SPACE = re.compile(r"[^\S\r\n\t ]")
COLOUR_CODE = r"\x1b\[[0-9;]{0,20}m"
"""What a copy from a terminal may hold."""
_INVISIBLE = re.compile(rf"[\ufeff\u200b\x1a]|{COLOUR_CODE}")


def decode_lines(data: bytes) -> list[str]:
    """The lines of a text file. The last is empty if the file ends with a newline."""
    if _PICTURE.match(data):
        raise Unreadable("That is a picture. Send the match as a .mat or .txt file.")
    if data.startswith(b"RGMH"):
        raise Unreadable("That is a binary .xg file. In XG, export the match as text (.txt or .mat) and send that.")
    if data.startswith(_DOCUMENT):
        raise Unreadable("That is an archive or a document. Send the match as a plain .mat or .txt file.")
    text = _INVISIBLE.sub("", data.decode(_encoding(data), errors="replace")).rstrip("\0")
    if "\0" in text:
        raise Unreadable("That is a binary file. Send the match as a .mat or .txt file.")
    if not text.strip():
        raise Unreadable("That file is empty.")
    return re.split(r"\r\n|\r|\n", _ODD_SPACE.sub(" ", text))


def _encoding(data: bytes) -> str:
    for mark, encoding in _MARKS:
        if data.startswith(mark):
            return encoding
    even, odd = data[::2].count(0), data[1::2].count(0)
    if abs(even - odd) > len(data) // 4:
        return "utf-16-be" if even > odd else "utf-16-le"
    try:
        # Not final, because a file may be cut off within a letter.
        codecs.getincrementaldecoder("utf-8")().decode(data)
    except UnicodeDecodeError:
        # Cyrillic words are high bytes throughout, while accented letters stand among plain ones.
        together = len(re.findall(rb"[\xc0-\xff](?=[\xc0-\xff])", data))
        mixed = len(re.findall(rb"[A-Za-z](?=[\xc0-\xff])|[\xc0-\xff](?=[A-Za-z])", data))
        return "cp1251" if together > mixed else "cp1252"
    return "utf-8"
