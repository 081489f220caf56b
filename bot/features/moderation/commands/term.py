"""Reading the words of /ban: `@name 2 weeks`, `на 3 дня`, `7d` or `forever`."""

import re

from bot.engine import Refusal
from bot.engine.errors import excerpt
from bot.i18n.words import phrases, stem

TERM_KINDS = ("term", "small")
_HOURS = {"hour": 1, "day": 24, "week": 7 * 24, "month": 30 * 24, "year": 365 * 24}
USUAL_HOURS = _HOURS["week"]
_MOST_YEARS = 5
_NUMBER_WITH_UNIT = re.compile(r"(\d+)-?([^\W\d]+)")


def cut_name(text: str, *, is_named: bool) -> tuple[str, str]:
    """Return the username in a text, and the other words. Unless the player `is_named` already, it may lack its @."""
    words = text.split()
    found = [word for word in words if word.startswith("@")]
    if not (found or is_named):
        found = [each.text for each in phrases(" ".join(words[:1]), *TERM_KINDS, "number") if not each.kind]
        found = [word for word in found if not word[0].isdigit()]
    if len(found) > 1:
        raise Refusal("Ban one player at a time.")
    return stem("".join(found)).rstrip(",:"), " ".join(word for word in words if word not in found)


def read_hours(text: str) -> int:
    """Return the hours of a term, or 0 for a ban for good. With no words it is the usual term."""
    words = (_NUMBER_WITH_UNIT.fullmatch(word) or word for word in text.split())
    spaced = " ".join(word if isinstance(word, str) else " ".join(word.groups()) for word in words)
    parts = [each for each in phrases(spaced, *TERM_KINDS, "number") if each.kind != "small"]
    match [each.kind for each in parts]:
        case []:
            return USUAL_HOURS
        case ["term"] if parts[0].meaning == "forever":
            return 0
        case ["term"]:
            return _HOURS[parts[0].meaning]
        case ["number", "term"] if parts[1].meaning in _HOURS:
            return checked(int(parts[0].meaning) * _HOURS[parts[1].meaning])
    raise Refusal("I cannot read “{text}” as a term. Try 12 hours, 3 days, 2 weeks or forever.", text=excerpt(text))


def checked(hours: int) -> int:
    """Return a term that has an end, or refuse one that is too short or too long."""
    if not 1 <= hours <= _MOST_YEARS * _HOURS["year"]:
        raise Refusal("A ban lasts from an hour to {most} years, or for good.", most=_MOST_YEARS)
    return hours
