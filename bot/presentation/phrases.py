"""Small pieces of wording that many screens share."""

from collections.abc import Iterable, Sequence
from typing import TypeVar

from bot.engine import SINGLE_GAME, Dice, Match, Step, Variant, format_play
from bot.engine.errors import N_
from bot.engine.position import point_name
from bot.i18n.language import Language
from bot.i18n.text import Text, code, joined
from bot.play.lobby.terms import MONEY, Terms
from bot.play.matches.fair_dice import SHORT_COMMITMENT, commitment
from bot.play.matches.pace import DAY, HOUR, MINUTE
from bot.play.matches.stored import StoredMatch

LEVELS = {"easy": N_("Easy"), "medium": N_("Medium"), "hard": N_("Hard")}
PACE_LABELS = {
    "live": N_("Live: 5 minutes a turn"),
    "relaxed": N_("Relaxed: 48 hours a turn"),
    "clock": N_("Clock: 12 free seconds a turn, then a bank of 2 minutes a point; an empty bank loses"),
    "blitz": N_("Blitz: 8 free seconds a turn, then a bank of 20 seconds a point; an empty bank loses"),
}
DISCS = ("⚪", "⚫")
_Item = TypeVar("_Item")


def in_rows(items: Sequence[_Item], width: int) -> tuple[tuple[_Item, ...], ...]:
    return tuple(tuple(items[start : start + width]) for start in range(0, len(items), width))


def following(options: Iterable[_Item], current: object) -> _Item:
    """The option after the current one, round and round, for a button that cycles."""
    ring = list(options)
    return next((ring[(place + 1) % len(ring)] for place, option in enumerate(ring) if option == current), ring[0])


def seat_names(stored: StoredMatch, t: Language) -> tuple[str, str]:
    first, second = (name or t("A former player") for name in stored.names)
    return first, t("Computer ({level})", level=t(LEVELS[stored.level]).lower()) if stored.level else second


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
    if length == MONEY:
        return t("money session")
    return t("single game") if length == SINGLE_GAME else t.plural("match to {n} point", "match to {n} points", length)


def terms_text(terms: Terms, t: Language) -> str:
    told = (t(terms.variant.title), length_text(terms.length, t), *[t("friendly")] * terms.friendly)
    return t.comma.join(told)


def match_terms_text(stored: StoredMatch, t: Language) -> str:
    return lesson_title(stored.match.variant, t) if stored.lesson else terms_text(Terms.of(stored), t)


def lesson_title(variant: Variant, t: Language) -> str:
    return t("{game} · lesson", game=t(variant.title))


def commitment_text(seed: str, t: Language) -> Text:
    """Enough of it to hold the bot to, where all of it would crowd a board. /fair gives the whole."""
    return t.text("Dice commitment: {hash}", hash=joined(code(commitment(seed)[:SHORT_COMMITMENT]), "…", by=""))


def duration_text(seconds: int, t: Language) -> str:
    if seconds > 2 * DAY:
        return t.plural("{n} day", "{n} days", seconds // DAY)
    if seconds >= HOUR:
        return t.plural("{n} hour", "{n} hours", seconds // HOUR)
    return t.plural("{n} minute", "{n} minutes", seconds // MINUTE)
