"""Finding a start among a command's other words: `friday 8pm Istanbul`, `Jan 20 19:00 CET` or `in 90m`.

The time of day is found first. The words that touch it are then taken for as long as they are a day or a zone.
dateparser gets one short phrase at a time, because in a whole line it takes a match's length for a day or a year.
"""

import re
from collections.abc import Sequence
from datetime import UTC, date, datetime, time, timedelta
from itertools import count, takewhile

from bot.core.clocks import DAY
from bot.engine import Refusal
from bot.engine.errors import excerpt
from bot.engine.typed import plain
from bot.features.tournament.model.options import Schedule
from bot.i18n.words import Phrase, bare, meaning_of, phrases, stem
from bot.messaging.zones import find_zone, unknown_zone, zone_of

from .dates import is_month, read_days, read_wait
from .league_word import with_league_in_name

START_KINDS = ("daypart", "time", "day", "weekly-day")

_CLOCK = re.compile(r"([0-9]{1,2})(?:[:.h]([0-9]{2})?)?(?::[0-9]{2}(?:\.[0-9]+)?)?([ap]m)?")
_PLAIN_CLOCK = re.compile(r"[0-9]{1,2}(?:(?::[0-9]{2}){1,2}(?:\.[0-9]+)?|(?:[:.][0-9]{2})?[ap]m)")
_LIKELY_CLOCK = re.compile(r"[0-9]{1,2}(?:h(?:[0-9]{2})?|\.(?:00|05|10|1[3-9]|[2-5][0-9]))")
_SHORT_WAIT = re.compile(r"\+?(?:[0-9]{1,6}(?:min|[smhd]))+")
_ORDINAL = re.compile(r"[0-9]+(?:st|nd|rd|th)")
_STAMP = re.compile(r"<t:([0-9]{1,11})(?::\w)?>")
_LIKE_A_START = re.compile(r"[0-9]{1,2}(?:[:./-][0-9]+)+(?:[ap]m)?|[0-9]{4}(?:[./-][0-9]+){2}|[0-9]{1,2}[ap]m")
_LIKE_A_ZONE = re.compile(r"(?:utc|gmt)(?:[-+].*)?|[a-z]+/[a-z].*")
_SPAN = re.compile(r"(?<!\S)([0-9]{1,2})(?:[:.][0-9]{2}|[ap]m)( ?[-–—] ?([0-9]{1,2})(?:[:.][0-9]{2}|[ap]m))(?!\S)")
_RESPACED = (
    (r"(?<=\d)T(?=\d\d:)", " "),
    (r"(?<=\d) ?([ap])\.?m\b\.?", r"\1m"),
    (r"\b(utc|gmt) ?([-+−]) ?(?=\d)", r"\1\2"),
    (r"(\d:\d\d(?:\.\d+)?|\d[ap]m)(?=z\b|utc|gmt|[-+]\d)", r"\1 "),
)
_NIGHTS = {"evening": "", "midnight": "", "tonight": "today", "tomorrow-night": "tomorrow"}
"""Each with the day that it names."""
_EXACT_DAYPARTS = ("noon", "midday", "midnight", "полдень", "полночь")
"""Only 12 can be their hour, whereas the Turkish `öğlen 2` is 14:00."""
_LONGEST = 4
"""Words in a day, a wait or a zone."""


def cut_start(text: str, now: float, zone: str, kinds: Sequence[str]) -> tuple[Schedule | None, str]:
    """Return a text's start, and the text without it. `kinds` are the command's other words, `zone` the default."""
    for pattern, spaced in _RESPACED:
        text = re.sub(pattern, spaced, text, flags=re.IGNORECASE)
    reader = _Reader(_words(text, kinds), now, zone)
    try:
        start = reader.start()
    except (ValueError, OverflowError):
        raise unreadable_start(reader.written(taken=True)) from None
    return start, reader.written(taken=False)


def _words(text: str, kinds: Sequence[str]) -> list[Phrase]:
    """Return a text's words. A negation counts as one only before an option, so `No Limit Cup` stays a name."""
    words = with_league_in_name(phrases(text, *START_KINDS, *kinds, "negation"))
    options = {place for place, word in enumerate(words) if word.kind in kinds and word.kind != "small"}
    return [
        Phrase(word.text) if word.kind == "negation" and place + 1 not in options else word
        for place, word in enumerate(words)
    ]


def cut_end(text: str) -> tuple[list[str], str]:
    """Return the end of a span such as `20:00-22:00`, if any, and the text without it. `20:00-05:00` has a zone."""
    span = _SPAN.search(text)
    if span is None or (find_zone(span[2].strip()) and 0 < int(span[3]) < int(span[1])):
        return [], text
    return [span[2].strip()], text[: span.start(2)] + text[span.end(2) :]


def is_spelled_start(words: Sequence[str], now: float) -> bool:
    """Whether these words seem to give a start in a way that cannot be read, as `friday half past eight` does."""
    found = list(phrases(" ".join(words), "spelled-time", "daypart", "day"))
    spelled = [each for each in found if each.kind == "spelled-time" and not each.text.istitle()]
    if len(spelled) != 1:
        return bool(spelled)
    today = datetime.fromtimestamp(now, UTC).date()
    return any(each.kind or read_days(bare(each.text), today) for each in found if each not in spelled)


def unreadable_start(text: str) -> Refusal:
    return Refusal(
        "I cannot read “{text}” as a start. Try 20:00, friday 20:00, 2027-01-08 20:00 UTC+3, or in 90m.",
        text=excerpt(text),
    )


class _Reader:
    """Takes a start's words out of a line, and notes what each one says. A word is known by its place."""

    def __init__(self, words: list[Phrase], now: float, zone: str) -> None:
        self.words, self.now, self.zone = words, now, zone
        self.keys = [bare(stem(word.text)).strip("(),;!?").rstrip(".") for word in words]
        self.places = range(len(words))
        self.taken: set[int] = set()
        self.day = self.daypart = ""
        self.has_zone = self.weekly = self.next = False

    def written(self, *, taken: bool) -> str:
        return " ".join(self.words[place].text for place in self.places if (place in self.taken) == taken)

    def start(self) -> Schedule | None:
        at = self._take_stamp() or self._take_wait()
        clock = self._find_clock()
        if clock is not None:
            self.taken.add(clock)
            self._take_beside(clock, -1)
            self._take_beside(clock, 1)
        self._take_elsewhere(has_clock=clock is not None)
        if clock is not None:
            at = self._moment(clock, at)
            self._require_no_zone_in_name(clock, at)
        elif self.day or self.daypart:
            self._require_no_spelled_time()
            raise Refusal("Give a time of day as well, such as {day} 20:00.", day=excerpt(self.written(taken=True)))
        return None if at is None else Schedule(at, self.zone, self.weekly)

    def _require_no_spelled_time(self) -> None:
        """Refuse a time with a part that is spelled out, to which asking for its hour would be no answer."""
        spelled = {place for place in self.places if meaning_of(self._word(place).text, "spelled-time")}
        if spelled:
            self.taken |= spelled
            raise unreadable_start(self.written(taken=True))

    def _require_no_zone_in_name(self, clock: int, at: float) -> None:
        """Ask about a city between the time and a name, as in `20:00 Berlin Cup`, if its clocks differ."""
        after = next(place for place in count(clock) if place not in self.taken)
        for run in () if self.has_zone else self._runs(after, 1):
            zone, moment = self._zone_in(run), datetime.fromtimestamp(at, zone_of(self.zone))
            if zone and moment.astimezone(zone_of(zone)).utcoffset() != moment.utcoffset():
                raise Refusal(
                    "Is “{text}” the time zone, or part of the name? Put the name in quotes.",
                    text=excerpt(" ".join(self.words[place].text for place in run)),
                )

    def _word(self, place: int) -> Phrase:
        """Return the word at a place, or an empty one of the kind `none` if it is taken or past either end."""
        return self.words[place] if place in self.places and place not in self.taken else Phrase("", "none")

    def _is(self, place: int, *meanings: str) -> bool:
        return self._word(place).kind == "time" and self.words[place].meaning in meanings

    def _runs(self, place: int, step: int) -> list[range]:
        """Return the stretches of free words that begin here and go this way, the longest first."""
        ends = (place + step * more for more in reversed(range(_LONGEST)))
        runs = (range(min(place, end), max(place, end) + 1) for end in ends)
        return [run for run in runs if all(self._word(each).text for each in run)]

    def _is_in_name(self, run: range) -> bool:
        """Whether these words belong to the tournament's name, as in `Friday Cup` and `London Open`."""
        before, last, after = self._word(run[0] - 1), self.words[run[-1]], self._word(run[-1] + 1)
        if len(run) == 1 and _ORDINAL.fullmatch(self.keys[run[0]]):
            return not after.kind
        if any(letter.isdigit() for place in run for letter in self.keys[place]) or last.text.isupper():
            return False
        if len(run) == 1 and _LIKE_A_ZONE.fullmatch(self.keys[run[0]]) and self._zone_in(run):
            return False
        if self._begins_zone(run[-1] + 1):
            return False
        return not after.kind and after.text.islower() if last.text.islower() else not (before.kind and after.kind)

    def _begins_zone(self, place: int) -> bool:
        return any(self._zone_in(run) and not self._is_in_name(run) for run in self._runs(place, 1))

    def _zone_in(self, run: range) -> str | None:
        is_offset = plain(self.words[run[0]].text).startswith(("+", "-"))
        if not (is_offset or all(not self.words[place].kind for place in run)):
            return None
        return find_zone(" ".join(self.words[place].text for place in run))

    def _take_stamp(self) -> float | None:
        for place in self.places:
            if stamp := _STAMP.fullmatch(self.keys[place]):
                self.taken.add(place)
                return int(stamp[1])
        return None

    def _take_wait(self) -> float | None:
        for place in self.places:
            if self._is(place, "in"):
                runs = [run for run in self._runs(place + 1, 1) if not any(self._is(each, "at") for each in run)]
            elif self._is(place, "later"):
                runs = self._runs(place - 1, -1)
            elif _SHORT_WAIT.fullmatch(self.keys[place]) and not _LIKELY_CLOCK.fullmatch(self.keys[place]):
                runs = [range(place, place + 1)]
            else:
                continue
            for run in runs:
                text = " ".join(self.keys[each] for each in run).lstrip("+")
                # A number with no unit after it is the match's length.
                if re.search(r"[0-9]( [0-9]|$)|:", text) or self.words[run[-1]].kind == "small":
                    continue
                lead = self.keys[place] if self._is(place, "in") else ""
                if wait := read_wait(f"{lead} {re.sub('(?<=[a-z])(?=[0-9])', ' ', text)}".strip()):
                    self.taken |= {place, *run}
                    return self.now + wait
        return None

    def _find_clock(self) -> int | None:
        """Return the place of the likeliest time of day."""
        free = [place for place in self.places if place not in self.taken]
        found = (
            *(place for place in free if _PLAIN_CLOCK.fullmatch(self.keys[place])),
            *(place for place in reversed(free) if _LIKELY_CLOCK.fullmatch(self.keys[place])),
            *(place for place in free if self._is_hour(place) and self._is(place - 1, "at")),
            *(place for place in free if self._is_hour(place) and self._is_between_day_and_zone(place)),
        )
        if found:
            return found[0]
        hours = [place for place in free if self._is_hour(place) and self._touches_daypart(place)]
        if len(hours) > 1:
            raise unreadable_start(" ".join(word.text for word in self.words[hours[0] : hours[-1] + 1]))
        return next(iter(hours or filter(self._is_noon_or_midnight, free)), None)

    def _is_hour(self, place: int) -> bool:
        """Whether this word is a number that is nothing else, such as a count of points or a day of the month."""
        after = self._word(place + 1)
        if not re.fullmatch(r"[0-9]{1,2}(\.[0-9]{2})?", self.keys[place]):
            return False
        counts = after.kind in ("rounds", "counted") or meaning_of(after.text, "points")
        return not (counts or self._is_day_of_month(place))

    def _is_between_day_and_zone(self, place: int) -> bool:
        day = self._word(place - 1)
        return self._begins_zone(place + 1) and bool(
            day.text and read_days(day.meaning or self._key(place - 1), self._today())
        )

    def _is_day_of_month(self, place: int) -> bool:
        """Whether this number is beside a month that has no other number."""
        return any(
            is_month(self._key(place + step)) and not self._key(place + 2 * step)[:1].isdigit() for step in (-1, 1)
        )

    def _key(self, place: int) -> str:
        return self.keys[place] if self._word(place).text else ""

    def _touches_daypart(self, place: int) -> bool:
        after = place + 1 + self._is(place + 1, "skipped", "and-a-half")
        # In `5 tomorrow night 8`, the day comes between the 5 and the night.
        beside = [place - 1] if _NIGHTS.get(self._word(after).meaning) else [place - 1, after]
        if self.keys[place].partition(".")[0] != "12":
            beside = [each for each in beside if self._key(each) not in _EXACT_DAYPARTS]
        return any(
            self._word(each).kind == "daypart" and not self._is_in_name(range(each, each + 1)) for each in beside
        )

    def _is_noon_or_midnight(self, place: int) -> bool:
        return self.words[place].meaning in ("noon", "midnight") and not self._is_in_name(range(place, place + 1))

    def _take_beside(self, origin: int, step: int) -> None:
        """Take what belongs to the start on one side of a taken word, with the small words between."""
        place, passed = origin + step, []
        while (word := self._word(place)).text:
            if word.kind in ("time", "small"):
                passed.append(place)
                place += step
                continue
            if not (run := self._take_part(place, step, may_be_name=step > 0 and not passed)):
                break
            self._take_small(passed)
            place, passed = place + step * len(run), []
        # Past the last part, a small word may as well belong to the name or the length.
        self._take_small(list(takewhile(lambda each: self.words[each].kind == "time", passed)))

    def _take_small(self, places: list[int]) -> None:
        self.weekly |= any(self._is(place, "every") for place in places)
        self.next |= any(self._is(place, "next") for place in places)
        self.taken.update(places)

    def _take_part(self, place: int, step: int, *, may_be_name: bool) -> range | None:
        """Take the part of the day, the day or the zone that begins here."""
        for run in self._runs(place, step):
            if may_be_name and self._is_in_name(run):
                continue
            if len(run) == 1 and self.words[place].kind == "daypart" and not self.daypart:
                self.daypart = self.words[place].meaning
                self.taken.add(place)
                return run
            if self._take_day(run) or (step > 0 and self._take_zone(run)):
                return run
        return None

    def _take_elsewhere(self, *, has_clock: bool) -> None:
        """Take a day or a zone that stands apart, and refuse whatever else looks like one."""
        for place in self.places:
            for run in self._runs(place, 1):
                if not self._is_in_name(run) and self._take_day(run):
                    self._take_beside(run[0], -1)
                    break
        for place in self.places:
            word, run = self._word(place), range(place, place + 1)
            if word.kind == "daypart" and not self.daypart and not self._is_in_name(run):
                if has_clock or _NIGHTS.get(word.meaning):
                    self.daypart = word.meaning
                    self.taken.add(place)
            elif has_clock and self._is(place, "next", "every") and not word.text.istitle():
                raise unreadable_start(f"{word.text} {self._word(place + 1).text}")
            elif word.kind or (has_clock and not self._is_in_name(run) and self._take_zone(run)):
                continue
            elif _LIKE_A_START.fullmatch(self.keys[place]):
                raise unreadable_start(word.text)
            elif has_clock and _LIKE_A_ZONE.fullmatch(self.keys[place]):
                if self._zone_in(run):  # It is a second zone.
                    raise unreadable_start(f"{self.written(taken=True)} {word.text}")
                raise unknown_zone(word.text)

    def _take_zone(self, run: range) -> bool:
        if self.has_zone or not (zone := self._zone_in(run)):
            return False
        self.zone, self.has_zone = zone, True
        self.taken.update(run)
        return True

    def _take_day(self, run: range) -> bool:
        words = [self.words[place] for place in run]
        inner, outer = {word.kind for word in words} - {"small"}, {words[0].kind, words[-1].kind}
        if self.day or not inner | outer <= {"", "number", "day", "weekly-day"}:
            return False
        if not all(self.keys[place][:1].isalnum() for place in run):
            return False
        parts = [self.words[place].meaning or self.keys[place] for place in run if self.words[place].kind != "small"]
        numbers = [place for place, part in enumerate(parts) if part.lstrip("-").isdigit()]
        small = [place for place in numbers if len(parts[place]) < 4]
        # A number is part of a date only beside its month.
        beside = parts[max(small[0] - 1, 0) : small[0] + 2] if small else parts
        if len(small) > 1 or (numbers and not any(map(is_month, beside))):
            return False
        # dateparser would take `ten` for the tenth of a month.
        if any(part.isascii() and meaning_of(part, "spelled-time") for part in parts) and not any(map(is_month, parts)):
            return False
        text = " ".join(parts)
        if not (days := read_days(text, self._today())):
            if small and len(parts) == 2:
                raise unreadable_start(" ".join(word.text for word in words))
            return False
        self.taken.update(run)
        if any(letter.isdigit() for letter in text):
            named = (read_days(part, self._today()) for part in parts if part.isalpha())
            if any(each and each[0].weekday() != days[0].weekday() for each in named):
                raise ValueError("the weekday is not that date's")
        self.day = text
        self.weekly |= "weekly-day" in inner
        return True

    def _today(self) -> date:
        return datetime.fromtimestamp(self.now, zone_of(self.zone)).date()

    def _moment(self, place: int, after_wait: float | None) -> float:
        clock, today, zone = self._clock(place), self._today(), zone_of(self.zone)
        named = self.day or _NIGHTS.get(self.daypart)
        if after_wait is not None:
            if named or (after_wait - self.now) % timedelta(1).total_seconds():
                raise ValueError("two starts")
            days = [datetime.fromtimestamp(after_wait, zone).date()]
        else:
            days = read_days(named, today) if named else [today, today + timedelta(1)]
        # Friday night goes on into Saturday. A date is the calendar's.
        overnight = self.daypart in _NIGHTS and clock.hour < 12 and bool(named) and not re.search("[0-9]", self.day)
        moments = [datetime.combine(day + timedelta(overnight), clock, zone).timestamp() for day in days[-self.next :]]
        # A weekday whose hour has passed is next week's, but a date is not next year's.
        return next((moment for moment in moments if self.now < moment < moments[0] + 8 * DAY), moments[0])

    def _clock(self, place: int) -> time:
        found = _CLOCK.fullmatch(self.keys[place])
        if found is None:
            self.daypart = self.words[place].meaning
            return time(12 if self.daypart == "noon" else 0)
        hour, minute, half = int(found[1]), int(found[2] or 0), found[3]
        if not found[2] and any(each.meaning == "and-a-half" for each in self.words[place + 1 : place + 2]):
            minute = 30
        if half:
            if not 1 <= hour <= 12:
                raise ValueError("no such hour")
            hour = hour % 12 + 12 * (half == "pm")
        elif hour <= 12 and self.daypart:
            # From 12 to 4 at night is after midnight.
            is_pm = 4 < hour < 12 if self.daypart in _NIGHTS else self.daypart != "morning"
            hour = hour % 12 + 12 * is_pm
        elif 0 < hour < 12 and not found[2] and found[1][0] != "0":
            self._require_no_spelled_time()
            raise Refusal(
                "Is “{text}” in the morning or the evening? Write {early} or {late}.",
                text=excerpt(self.written(taken=True)),
                early=f"{hour:02}:{minute:02}",
                late=f"{hour + 12}:{minute:02}",
            )
        return time(hour, minute)
