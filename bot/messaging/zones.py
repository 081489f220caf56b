"""Time zones as people name them (`Europe/Moscow`, `Москва`, `CET`, `UTC +3`), and a moment written in one."""

import re
from datetime import datetime, timedelta, timezone, tzinfo
from functools import cache
from zoneinfo import ZoneInfo, available_timezones

from babel import Locale
from babel.core import get_global
from babel.dates import format_datetime

from bot.engine import Refusal
from bot.engine.errors import excerpt
from bot.i18n.language import Language
from bot.i18n.text import Span
from bot.i18n.words import VOCABULARIES, bare, key, meaning_of, stem, without_small_words

_OFFSET = re.compile(r"(?:utc|gmt)? ?([-+]) ?(1[0-4]|0?[0-9])(?:[:.]?(00|30|45))?")
_AMBIGUOUS = ("ist", "cst", "ast")
"""Each is the abbreviation of several zones, hours apart."""


def zone_of(name: str) -> tzinfo:
    """Return the zone of a stored name, such as `Europe/Moscow`, `UTC` or `UTC+03:30`."""
    if name.startswith(("UTC+", "UTC-")):
        hours, minutes = map(int, name[4:].split(":"))
        return timezone(timedelta(hours=hours, minutes=minutes) * (1 if name[3] == "+" else -1), name)
    return ZoneInfo(name)


def read_zone(text: str) -> str:
    """Return the name that `zone_of` takes for a typed zone. Refuses a text that names none."""
    if zone := find_zone(text) or find_zone(without_small_words(text)):
        return zone
    raise unknown_zone(text)


def unknown_zone(text: str) -> Refusal:
    return Refusal("I do not know the time zone “{text}”. Try Europe/Moscow or UTC+3.", text=excerpt(text))


def find_zone(text: str) -> str | None:
    """Return the name that `zone_of` takes for a typed zone, or None. Refuses an ambiguous abbreviation."""
    typed = bare(stem(text)).replace("−", "-").strip("().,")
    if offset := _OFFSET.fullmatch(typed):
        return _fixed(int(f"{offset[1]}1") * (60 * int(offset[2]) + int(offset[3] or 0)))
    if typed in ("utc", "gmt", "z"):
        return "UTC"
    if typed in _AMBIGUOUS:
        raise unknown_zone(text)
    if zone := meaning_of(typed, "zone") or _zones().get(key(typed)):
        return zone
    # `Cat` and `West` are words, though CAT and WEST are zones.
    return _abbreviated(typed) if re.fullmatch("[a-z]{3,5}", typed) and not text.istitle() else None


def _abbreviated(letters: str) -> str | None:
    import dateparser  # Imported late, to spare an idle bot its memory.

    moment = dateparser.parse(f"12:00 {letters.upper()}", languages=["en"])
    offset = moment.utcoffset() if moment else None
    return None if offset is None else _fixed(int(offset.total_seconds()) // 60)


def _fixed(minutes: int) -> str:
    return "UTC{}{:02}:{:02}".format("-+"[minutes > 0], *divmod(abs(minutes), 60)) if minutes else "UTC"


@cache
def _zones() -> dict[str, str]:
    """Each zone by its own name, and by its city's in every language that we speak."""
    known = {name for name in available_timezones() if name[0].isupper() and not name.startswith(("Etc/", "Factory"))}
    of_cities = sorted(name for name in known if name in get_global("zone_territories") and "/" in name)
    aliases = sorted(name for name in known if name.startswith(("Europe/", "Asia/", "America/")))
    names = {key(name.rpartition("/")[2]): name for name in (*aliases, *of_cities)}
    for code in VOCABULARIES:
        zones = Locale(code).time_zones
        names |= {key(zones[name]["city"]): name for name in of_cities if "city" in zones.get(name, ())}
    return {key(name): name for name in known} | names


def moment_text(at: float, zone: str, t: Language) -> Span:
    """Write a moment in `zone`, unless the platform can show it in the reader's own."""
    local = format_datetime(datetime.fromtimestamp(at, zone_of(zone)), t("EEE d MMM, HH:mm"), locale=t.code)
    return Span(f"{local} {zone}", moment=int(at))
