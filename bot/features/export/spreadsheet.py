"""Writes a table as CSV that a spreadsheet opens rightly by a double click."""

import csv
import re
import unicodedata
from collections.abc import Iterable, Mapping
from datetime import datetime
from functools import cache
from io import StringIO

from babel.dates import get_month_names
from babel.numbers import get_decimal_symbol

from bot.engine.typed import folded
from bot.i18n.language import LANGUAGES, Language

Value = str | int | float | datetime | None
Row = Mapping[str, Value]
"""Cells by their column's heading."""

_TRUTHS = ("true", "false", "истина", "ложь", "doğru", "yanlış")
_SHORTEST_MONTH = 3
# A spreadsheet that expects the other separator would begin a cell here.
_HIDDEN_FORMULA = re.compile(r"(?<=[,;])(?=[\s\"]*[-=+@])")


def write_csv(rows: Iterable[Row], t: Language) -> bytes:
    """The rows under the first one's headings. Where the decimal sign is a comma, cells are parted by semicolons."""
    decimal, stream = get_decimal_symbol(t.code), StringIO()
    writer = csv.writer(stream, delimiter=";" if decimal == "," else ",")
    for number, row in enumerate(rows):
        if not number:
            writer.writerow(map(_as_text, row))
        writer.writerow(_cell(value, decimal) for value in row.values())
    # Without the byte order mark, Excel takes the file to be in the system's code page.
    return stream.getvalue().encode("utf-8-sig")


def _cell(value: Value, decimal: str) -> str | int | None:
    match value:
        case str():
            return _as_text(value)
        case float():
            return f"{value:z.1f}".replace(".", decimal)
        case datetime():
            return f"{value:%Y-%m-%d %H:%M}"
    return value


def _as_text(text: str) -> str:
    """The text, behind an apostrophe if a spreadsheet might take it for a formula, a number, a date or a truth."""
    text = _HIDDEN_FORMULA.sub("'", text)
    if not text:
        return text
    begins_plainly = text[0].isalpha() or unicodedata.category(text[0]) == "So"
    first_word = folded(re.split(r"[\W\d]", text)[0])
    is_date = first_word in _months() and any(map(str.isdigit, text))
    is_truth = folded(text) in map(folded, _TRUTHS)
    return text if begins_plainly and not is_date and not is_truth else f"'{text}"


@cache
def _months() -> frozenset[str]:
    """Each month's name in our languages, and its abbreviations."""
    names = {
        folded(name)
        for code in LANGUAGES
        for names in (get_month_names(locale=code), get_month_names(context="stand-alone", locale=code))
        for name in names.values()
    }
    return frozenset(name[:end] for name in names for end in range(_SHORTEST_MONTH, len(name) + 1))
