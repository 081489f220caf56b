"""Small pieces of wording that many screens share."""

from collections.abc import Iterable, Sequence
from typing import TypeVar

from bot.engine import SINGLE_GAME, Dice, Match, Step, format_play
from bot.engine.position import point_name
from bot.play.pace import HOUR, MINUTE
from bot.play.table import Table
from bot.play.terms import Terms

from ..command_list import LEVELS
from ..language import Language
from ..screen import Span, Style, Text

DISCS = ("⚪", "⚫")
_Item = TypeVar("_Item")


def lines(*parts: Text | Span | str | None) -> Text:
    """The parts on a line each. None is left out, and an empty string is an empty line."""
    spans: list[Span] = []
    for part in parts:
        if part is not None:
            spans += (Span("\n"), *as_text(part))
    return tuple(spans[1:])


def joined(*parts: Text | Span | str | None, by: str = " ") -> Text:
    spans = [span for part in parts if part for span in (Span(by), *as_text(part))]
    return tuple(spans[1:])


def as_text(part: Text | Span | str) -> Text:
    return (Span(part),) if isinstance(part, str) else (part,) if isinstance(part, Span) else part


def bold(text: str) -> Span:
    return Span(text, Style.BOLD)


def code(text: str) -> Span:
    return Span(text, Style.CODE)


def user_text(text: str, mention: str | None = None) -> Span:
    return Span(text, Style.NAME, mention)


def in_rows(items: Sequence[_Item], width: int) -> tuple[tuple[_Item, ...], ...]:
    return tuple(tuple(items[start : start + width]) for start in range(0, len(items), width))


def following(options: Iterable[_Item], current: object) -> _Item:
    """The option after the current one, round and round, for a button that cycles."""
    ring = list(options)
    return next((ring[(place + 1) % len(ring)] for place, option in enumerate(ring) if option == current), ring[0])


def seat_names(table: Table, t: Language) -> tuple[str, str]:
    first, second = (name or t("A former player") for name in table.names)
    return first, t("Computer ({level})", level=t(LEVELS[table.row.level]).lower()) if table.row.level else second


def colour(seat: int, t: Language) -> str:
    return t("Black") if seat else t("White")


def dice_text(dice: Dice) -> str:
    return f"{max(dice)}-{min(dice)}"


def step_label(step: Step) -> str:
    return f"{point_name(step.source)}→{point_name(step.target)}{'*' * step.captures}"


def play_text(match: Match, seat: int, steps: Sequence[Step], numbering: int) -> str:
    """A seat's play in the point numbers of `numbering`."""
    return format_play(steps) if seat == numbering else format_play(steps, match.variant.facing)


def points_text(points: int, t: Language) -> str:
    return t.plural("{n} point", "{n} points", points)


def length_text(length: int, t: Language) -> str:
    return t("single game") if length == SINGLE_GAME else t.plural("match to {n} point", "match to {n} points", length)


def terms_text(terms: Terms, t: Language) -> str:
    return f"{t(terms.variant.title)}, {length_text(terms.length, t)}"


def duration_text(seconds: int, t: Language) -> str:
    if seconds >= HOUR:
        return t.plural("{n} hour", "{n} hours", seconds // HOUR)
    return t.plural("{n} minute", "{n} minutes", seconds // MINUTE)
