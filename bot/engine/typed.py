"""Normalises text as people type it, in any script."""

import re
import unicodedata

_DIRECTION_MARKS = re.compile("[\u061c\u200b\u200e\u200f\u202a-\u202e\u2060\u2066-\u2069\ufeff]")
_OTHER_DIGIT = re.compile(r"(?![0-9])\d")
_SIGNS = str.maketrans("،؛٫٬", ",;/,")
# Keyboards disagree on Turkish i, Persian yeh and kaf, and Russian ё. Casefolding İ leaves a combining dot.
_ALIKE = str.maketrans("ıيىكё", "iییکе", "\u0307\u200c")


def unmarked(text: str) -> str:
    """The text without invisible marks of direction, which come along when right-to-left text is copied."""
    return _DIRECTION_MARKS.sub("", text)


def plain(text: str) -> str:
    """The text without marks of direction, and with the digits and commas of any script made ASCII."""
    text = unmarked(text).translate(_SIGNS)
    return _OTHER_DIGIT.sub(lambda digit: str(unicodedata.decimal(digit[0])), text)


def folded(text: str) -> str:
    """A form of the text that is the same however a word is typed. It is for comparing, not for showing."""
    return unicodedata.normalize("NFC", plain(text)).casefold().translate(_ALIKE)
