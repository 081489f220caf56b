"""Marks that keep right-to-left text in order. Adapters add them as a message leaves, so no translation holds any.

They are isolates, because Telegram strips the older embeddings.
"""

import re
from collections.abc import Iterator
from itertools import groupby, pairwise

from .text import Span, Style, Text, plain

_MARK, _LEFT_TO_RIGHT, _RIGHT_TO_LEFT, _FIRST_STRONG, _END = "\u200f\u2066\u2067\u2068\u2069"
# Each stands for a whole span while a line is searched.
_NAME, _VERBATIM = "\ue000\ue001"

_SCRIPTS = "\u0590-\u065f\u066a-\u06ef\u06fa-\u08ff\ufb1d-\ufdff\ufe70-\ufefc"
_RIGHT_LETTER = re.compile(f"[{_SCRIPTS}]")
_LEFT_LETTER = re.compile(rf"[^\W\d_{_SCRIPTS}]")
_WORD = rf"(?:(?=\w)[{_SCRIPTS}]|\u200c)+"
# `bar` and `off` in the reader's language.
_POINT = rf"(?:(?<=[0-9*][/→])|\b(?={_WORD}[/→][0-9])){_WORD}"
_PIECE = rf"(?:[^\W{_SCRIPTS}]|{_POINT})+"
_TOKEN = rf"(?:(?<!\w)[-+−±/@#])?{_PIECE}(?:[-+–/→*:.,='’]+{_PIECE}|\*?\([0-9]\))*[*%]?"
_SIDE = rf"(?:[⚪⚫] )?{_NAME}"
# A score between two names takes them along, or each number would stand beside the other player.
_RUN = re.compile(rf"{_SIDE} [0-9]+ ?[:–] ?[0-9]+ {_SIDE}|{_TOKEN}(?: (?:[:/→–±] )?{_TOKEN})*|{_VERBATIM}")
_ISOLATED = re.compile(rf"{_POINT}|{_NAME}")


def runs_right_to_left(text: Text) -> bool:
    """Whether most of the bot's own letters are right-to-left. Names, commands and codes are not counted."""
    own = "".join(span.text for span in text if span.style in (Style.PLAIN, Style.BOLD))
    return bool(_RIGHT_LETTER.search(own)) and 2 * len(_RIGHT_LETTER.findall(own)) > len(_LEFT_LETTER.findall(own))


def directed(text: Text) -> Text:
    """Add marks, so that each line runs the message's way, and each name, move, score and command its own."""
    if not _RIGHT_LETTER.search(plain(text)):
        return text
    if not runs_right_to_left(text):
        return tuple(part for span in text for part in _isolate_name(span))
    return tuple(span for line in _lines(text) for span in _mark_line(line))


def directed_label(label: str) -> str:
    """Add the marks to the label of a button under a right-to-left message."""
    return plain(tuple(_mark_line([Span(label)])))


def _isolate_name(span: Span) -> Text:
    """Isolate a span that is a right-to-left name, which would otherwise reorder the score beside it."""
    is_right_to_left = span.style is Style.NAME and _RIGHT_LETTER.search(span.text)
    return (Span(_FIRST_STRONG), span, Span(_END)) if is_right_to_left else (span,)


def _placeholder(span: Span) -> str | None:
    """The character that stands for this span while a line is searched, if the span must stay whole."""
    if span.style is Style.NAME or span.mention or span.moment is not None:
        return _NAME
    return _VERBATIM if span.style in (Style.CODE, Style.LINK) else None


def _lines(text: Text) -> Iterator[list[Span]]:
    """Split a text into lines, with each break as a line of its own."""
    parts = (
        span._replace(text=part)
        for span in text
        for part in ([span.text] if _placeholder(span) else re.split("(\n)", span.text))
        if part
    )
    return (list(line) for _, line in groupby(parts, lambda span: "\n" in span.text))


def _mark_line(spans: list[Span]) -> Iterator[Span]:
    """Mark one line as right-to-left, and isolate what runs otherwise within it."""
    if "\n" in spans[0].text:
        yield from spans
        return
    searched = "".join(_placeholder(span) or span.text for span in spans)
    # The mark is for clients that go by a line's first letter, and the isolate for those that never look.
    marks = {0: _MARK + _RIGHT_TO_LEFT}
    runs, words = list(_RUN.finditer(searched)), list(_ISOLATED.finditer(searched))
    for place, mark in (
        *((found.end(), _END) for found in (*words, *runs)),
        *((found.start(), _LEFT_TO_RIGHT) for found in runs),
        *((found.start(), _FIRST_STRONG) for found in words),
    ):
        marks[place] = marks.get(place, "") + mark
    start = 0
    for span in spans:
        whole = _placeholder(span)
        end = start + len(whole or span.text)
        cuts = [start, *sorted(place for place in marks if start < place < end), end]
        for first, last in pairwise(cuts):
            if first in marks:
                yield Span(marks[first])
            yield span if whole else span._replace(text=searched[first:last])
        if span.style is Style.LINK:
            yield Span(" ")  # or a client would take the next mark for part of the address
        start = end
    yield Span(marks.get(start, "") + _END)


def sent_length(text: Text) -> int:
    """The length of a text with its marks, in the UTF-16 units that platforms count."""
    return len(plain(directed(text)).encode("utf-16-le")) // 2
