"""A start as people type it: `20:00`, `friday 8pm Europe/Moscow`, `2027-01-08 20:00 UTC+3` or `in 90m`."""

import re
from datetime import date, datetime, time, timedelta
from functools import cache
from typing import NamedTuple
from zoneinfo import available_timezones

from bot.engine import Refusal
from bot.engine.errors import excerpt
from bot.i18n.words import bare, meaning_of, spellings, stem
from bot.play.matches.pace import DAY, HOUR, MINUTE
from bot.play.tournaments.timing import zone_of

_DAYS_AHEAD = {"yesterday": -1, "today": 0, "tomorrow": 1}
_WEEKDAYS = ("monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday")
_SECONDS = {"second": 1, "minute": MINUTE, "hour": HOUR, "day": DAY}


def _typed(kind: str, meaning: str | None = None) -> str:
    """A pattern for any language's words of this kind, in a text that has been made bare."""
    words = {bare(word) for word, means in spellings(kind).items() if meaning in (None, means)}
    return "|".join(map(re.escape, sorted(words, key=len, reverse=True)))


_DATE = rf"[0-9]{{4}}-[0-9]{{1,2}}-[0-9]{{1,2}}|[0-9]{{1,2}}\.[0-9]{{1,2}}\.[0-9]{{4}}|{_typed('day')}"
_CLOCK = r"[0-9]{1,2}(?::[0-9]{2}){0,2} ?[ap]m|[0-9]{1,2}(?::[0-9]{2}){1,2}(?:\.[0-9]+)?"
_OFFSET = re.compile(r"(?:utc|gmt)?([-+])([0-9]{1,2})(?::?([0-9]{2}))?", re.IGNORECASE)
_ZONE = r"(?:utc|gmt)?[-+][0-9]{1,2}(?::?[0-9]{2})?|utc|gmt|z|[a-z]+/[\w/+-]+"
_AMOUNT = re.compile(rf"([0-9]{{1,6}}) ?({_typed('unit')})", re.IGNORECASE)
_LEAD = rf"(?:(?:{_typed('time', 'before')}) ){{0,2}}"
_TRAIL = rf"(?: (?:{_typed('time', 'after')})){{0,2}}"
_PART = _typed("daypart")
_AT = rf"(?:(?:{_typed('time', 'before')}) ){{1,2}}"
_NO_CLOCK_NEXT = rf"(?! {_LEAD}(?:{_CLOCK})| {_AT}[0-9]{{1,2}}(?!\S))"
# A number alone is an hour beside a part of the day, unless it is counting points or rounds.
_NO_COUNT = rf"(?! (?:{_typed('small')}|{_typed('rounds')})(?!\S))"
_HOUR = rf"[0-9]{{1,2}}(?(at)|(?(part){_NO_COUNT}|(?= (?:{_PART})(?!\S){_NO_CLOCK_NEXT})))"
_TIME_OF_DAY = (
    rf"(?:(?P<part>{_PART}) (?P<at>{_AT})?)?(?P<clock>{_CLOCK}|{_HOUR})"
    rf"(?: (?P<part_after>{_PART}))?(?: ?(?P<zone>{_ZONE}))?"
)
_START = re.compile(
    rf"(?<!\S){_LEAD}(?:"
    rf"(?:(?P<day>{_DATE}|{_typed('weekday')})(?:T|{_TRAIL},? {_LEAD}))?{_TIME_OF_DAY}"
    rf"(?: {_LEAD}(?P<day_after>{_DATE}|{_typed('weekday')}))?"
    rf"|(?P<bare_day>{_DATE})"
    # The Persian and Turkish for "hours" are also their "at", so in `5 saat 20:00` the 5 is no wait.
    rf"|(?P<sign>[-+]?)(?P<wait>(?: ?[0-9]{{1,6}} ?(?:{_typed('unit')}))+)(?! (?:{_CLOCK}|[0-9]{{1,2}} (?:{_PART})))"
    r"|<t:(?P<stamp>[0-9]{1,11})(?::\w)?>"
    rf"){_TRAIL}(?!\S)",
    re.IGNORECASE,
)


class Start(NamedTuple):
    at: float
    zone: str


def cut_start(text: str, now: float, zone: str) -> tuple[Start | None, str]:
    """The first start in a text, and the text without it. With no zone of its own, it is in `zone`."""
    words = [word for word in text.split() if bare(stem(word))]
    found = _START.search(" ".join(bare(stem(word)) for word in words))
    if found is None:
        return None, text
    first = found.string.count(" ", 0, found.start())
    last = first + found[0].count(" ") + 1
    written = " ".join(words[first:last])
    if typed_zone := found["zone"]:
        zone = read_zone(next((word for word in words[first:last] if bare(word) == typed_zone), typed_zone))
    try:
        return Start(_moment(found, written, now, zone), zone), " ".join([*words[:first], *words[last:]])
    except (ValueError, OverflowError):
        raise unreadable_start(written) from None


def unreadable_start(text: str) -> Refusal:
    return Refusal(
        "I cannot read “{text}” as a start. Try 20:00, friday 20:00, 2027-01-08 20:00 UTC+3, or in 90m.",
        text=excerpt(text),
    )


def read_zone(text: str) -> str:
    """The name that `zone_of` takes."""
    if (offset := _OFFSET.fullmatch(bare(text))) and int(offset[2]) <= 14 and int(offset[3] or 0) < 60:
        return f"UTC{offset[1]}{int(offset[2]):02}:{offset[3] or '00'}" if int(offset[2] + (offset[3] or "")) else "UTC"
    if bare(text) in ("utc", "gmt", "z"):
        return "UTC"
    if bare(text) not in _zones():
        raise Refusal("I do not know the time zone “{text}”. Try Europe/Moscow or UTC+3.", text=excerpt(text))
    return _zones()[bare(text)]


@cache
def _zones() -> dict[str, str]:
    return {name.casefold(): name for name in available_timezones() if "/" in name}


def _moment(found: re.Match[str], written: str, now: float, zone: str) -> float:
    if found["stamp"]:
        return int(found["stamp"])
    if found["wait"]:
        wait = sum(int(count) * _SECONDS[meaning_of(unit, "unit")] for count, unit in _AMOUNT.findall(found["wait"]))
        return now - wait if found["sign"] == "-" else now + wait
    today = datetime.fromtimestamp(now, zone_of(zone)).date()
    part = meaning_of(found["part"] or found["part_after"] or "", "daypart")
    clock = _clock(found["clock"], part) if found["clock"] else time()
    named = found["day"] or found["day_after"] or found["bare_day"] or ""
    # Friday night goes on into Saturday. A date is the calendar's.
    overnight = timedelta(part == "evening" and clock.hour < 12 and named[:1].isalpha())
    days = _days(named, today)
    if found["bare_day"] and days[0] >= today:
        raise Refusal("Give a time of day as well, such as {day} 20:00.", day=excerpt(written))
    moments = [datetime.combine(day + overnight, clock, zone_of(zone)).timestamp() for day in days]
    return next((moment for moment in moments if moment > now), moments[0])


def _clock(text: str, part: str) -> time:
    hour, *rest = map(int, re.findall("[0-9]+", text)[:3])
    if text[-1] in "mM":
        if not 1 <= hour <= 12:
            raise ValueError(text)
        hour = hour % 12 + 12 * (text[-2] in "pP")
    elif hour <= 12 and part:
        # From 12 to 4 at night is after midnight.
        hour = hour % 12 + 12 * (part == "afternoon" or (part == "evening" and 4 < hour < 12))
    minute, second = (*rest, 0, 0)[:2]
    return time(hour, minute, second)


def _days(text: str, today: date) -> list[date]:
    """What a day may mean, the soonest first."""
    if not text:
        return [today, today + timedelta(1)]
    if weekday := meaning_of(text, "weekday"):
        ahead = (_WEEKDAYS.index(weekday) - today.weekday()) % 7
        return [today + timedelta(ahead), today + timedelta(ahead + 7)]
    if day := meaning_of(text, "day"):
        return [today + timedelta(_DAYS_AHEAD[day])]
    year, month, day_of_month = map(int, text.split("-") if "-" in text else text.split(".")[::-1])
    return [date(year, month, day_of_month)]
