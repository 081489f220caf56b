"""Days and waits in all our languages, as dateparser reads them, and jdatetime for Iranian dates."""

import re
from datetime import date, datetime, timedelta
from typing import Literal

import jdatetime

from bot.i18n.words import VOCABULARIES, bare

_MARK = 123_456
"""Microseconds of the base time. Only what is counted from now, such as `tomorrow`, keeps them."""
_YEAR = timedelta(366)
_SOLAR_MONTHS = [bare(month) for month in jdatetime.date.j_months_fa]


def read_wait(text: str) -> float | None:
    """Return the seconds in `in 90m` or `через 2 часа`."""
    base = _base(date(2001, 1, 1))
    moment, _ = _parse(text, base)
    return (moment - base).total_seconds() if moment and moment.microsecond == _MARK else None


def read_days(text: str, today: date) -> list[date]:
    """Return the days that a text may mean, the soonest first: on a Friday, `friday` is today or in a week."""
    if solar := _read_solar_day(text, today):
        return [solar]
    # Beside a number, dateparser takes the Turkish `mart` for a time zone.
    text = " ".join(_month_in_english(word) or word for word in text.split())
    for order in ("DMY", "MDY"):
        moment, period = _parse(text, _base(today), order)
        if moment is None or period != "day":
            continue
        if moment.microsecond == _MARK or re.search("[0-9]{4}", text):
            return [moment.date()]
        if moment.date() <= today + _YEAR:
            sooner, _ = _parse(text, _base(today - timedelta(1)), order)
            return [today] * bool(sooner and sooner.date() == today) + [moment.date()]
    return []


def is_month(word: str) -> bool:
    return word in _SOLAR_MONTHS or bool(_month_in_english(word))


def _month_in_english(word: str) -> str | None:
    moment, period = _parse(word, _base(date(2001, 1, 1))) if word.isalpha() else (None, None)
    return f"{moment:%B}" if moment and period == "month" else None


def _read_solar_day(text: str, today: date) -> date | None:
    """Read a day of the Iranian calendar, such as `30 دی`. Raises ValueError if its month has no such day."""
    found = re.fullmatch(rf"(?:[^0-9 ]+ )?([0-9]{{1,2}}) ({'|'.join(_SOLAR_MONTHS)})(?: ([0-9]{{4}}))?", text)
    if found is None or (text[0].isalpha() and not read_days(text.split()[0], today)):
        return None
    month, day, now = _SOLAR_MONTHS.index(found[2]) + 1, int(found[1]), jdatetime.date.fromgregorian(date=today)
    year = int(found[3] or now.year + ((month, day) < (now.month, now.day)))
    gregorian: date = jdatetime.date(year, month, day).togregorian()
    return gregorian


def _base(day: date) -> datetime:
    return datetime(day.year, day.month, day.day, 12, microsecond=_MARK)


def _parse(text: str, base: datetime, order: Literal["DMY", "MDY"] = "DMY") -> tuple[datetime | None, str | None]:
    """Return the moment that dateparser reads, and its precision. The text is bare, so a Turkish ı has become i."""
    from dateparser.date import DateDataParser  # Imported late, to spare an idle bot its memory.

    parser = DateDataParser(
        languages=list(VOCABULARIES),
        settings={
            "RELATIVE_BASE": base,
            "TIMEZONE": "UTC",
            "PREFER_DATES_FROM": "future",
            "DATE_ORDER": "YMD" if re.match("[0-9]{4}[-./]", text) else order,
            "RETURN_TIME_AS_PERIOD": True,
            "PARSERS": ["relative-time", "absolute-time"],
        },
    )
    for spelling in dict.fromkeys((text, text.replace("i", "ı"))):
        if (found := parser.get_date_data(spelling)).date_obj and not found.date_obj.tzinfo:
            return found.date_obj, found.period
    return None, None
