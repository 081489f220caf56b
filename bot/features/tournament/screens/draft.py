"""The screens of a tournament's draft, and what each of their buttons does to its options."""

import math
from collections.abc import Callable
from dataclasses import replace
from datetime import date, datetime, time, timedelta
from functools import partial

from babel.dates import format_date, format_datetime, format_timedelta

from bot.core.clocks import DAY, MINUTE
from bot.engine.errors import excerpt
from bot.features.match.screens.buttons import terms_buttons, ticked
from bot.features.match.screens.phrases import PACE_LABELS, terms_text
from bot.features.tournament.model.options import FURTHEST_START, Options, Schedule, TournamentDraft
from bot.features.tournament.model.season import USUAL_WEEKS
from bot.features.tournament.model.tournament import (
    LATEST_SEASON,
    MOST_DIVISIONS,
    MOST_ROUNDS,
    MOST_WEEKS,
    Format,
    Rules,
)
from bot.i18n.language import Language
from bot.i18n.text import Span, Text, bold, joined, lines, user_text
from bot.messaging import registry
from bot.messaging.registry import ButtonType
from bot.messaging.screen import Button, Keyboard, Screen, Tone, in_rows
from bot.messaging.zones import zone_of

from .phrases import FORMATS

NEW = ButtonType("t-new", owned=True)
EDIT = ButtonType("t-edit", "n", owned=True)
"""Names a tournament. The verbs below name a draft first."""
SHOW = ButtonType("td-show", "nwn", owned=True)
"""Then a screen, and a page of it."""
SET = ButtonType("td-set", "nwn", owned=True)
"""Then an option, and its new value."""
TERMS = ButtonType("td-terms", "nwnw", owned=True)
POST = ButtonType("td-post", "nn", owned=True)
"""Then the version that is shown."""
DISCARD = ButtonType("td-discard", "n", owned=True)

_FORMATS = tuple(Format)
_ZONES = (
    "UTC", "Europe/London", "Europe/Berlin", "Europe/Istanbul", "Europe/Moscow", "Asia/Tehran", "America/New_York",
    "America/Los_Angeles",
)  # fmt: skip
_USUAL_TIME = time(19)
_DAYS_SHOWN = 9
_HOURS_SHOWN = 12
_WEEKS_OFFERED = (1, 2, 3, 4, 6, 8, 10, 12, 16, 26)


def with_option(options: Options, option: str, value: int, now: float, club_zone: str) -> Options:
    """Return the options as a `SET` button changes them."""
    rules, schedule = options.rules, options.schedule
    is_league = rules.format is Format.LEAGUE
    match option:
        case "format" if value == _FORMATS.index(rules.format):
            return options
        case "format" if value < len(_FORMATS):
            options = replace(options, rules=Rules(_FORMATS[value], closed=rules.closed))
            return with_option(options, "weekly", bool(schedule and schedule.weekly), now, club_zone)
        case "rounds" if value <= MOST_ROUNDS:
            return replace(options, rules=replace(rules, rounds_asked=value * (rules.format is Format.SWISS)))
        case "consolation":
            return replace(options, rules=replace(rules, consolation=bool(value) and rules.format is Format.KNOCKOUT))
        case "divisions" if value <= MOST_DIVISIONS:
            return replace(options, rules=replace(rules, divisions_asked=value * is_league))
        case "weeks" if value <= MOST_WEEKS:
            return replace(options, rules=replace(rules, weeks=value * is_league))
        case "last-season":
            last = (rules.last_season or LATEST_SEASON) if value and is_league else 0
            return replace(options, rules=replace(rules, last_season=last))
        case "closed":
            return replace(options, rules=replace(rules, closed=bool(value)))
        case "weekly":
            return replace(options, schedule=schedule and schedule._replace(weekly=bool(value) and not is_league))
        case "no-name":
            return replace(options, name="")
        case "no-start":
            return replace(options, schedule=None)
    try:
        return replace(options, schedule=_moved(schedule, option, value, now, club_zone))
    except (ValueError, IndexError, OverflowError):
        raise registry.unknown_button() from None


def _moved(schedule: Schedule | None, part: str, value: int, now: float, club_zone: str) -> Schedule:
    """Return the start with a new day, hour, minute or zone, and the rest as it reads on the clock."""
    zone = schedule.zone if schedule else club_zone
    local = datetime.fromtimestamp(schedule.start if schedule else now, zone_of(zone))
    match part:
        case "day":
            local = datetime.combine(date.fromordinal(value), local.time() if schedule else _USUAL_TIME, local.tzinfo)
        case "hour":
            local = local.replace(hour=value, minute=local.minute if schedule else 0)
        case "minute":
            local = local.replace(minute=value)
        case "zone":
            zone = (club_zone, *_ZONES)[value]
            local = local.replace(tzinfo=zone_of(zone))
        case _:
            raise ValueError(part)
    if schedule is None and part != "day" and local.timestamp() <= now:
        local += timedelta(1)
    return Schedule(local.replace(second=0, microsecond=0).timestamp(), zone, bool(schedule and schedule.weekly))


class DraftScreens:
    """The pages of one draft, as its director sees them."""

    def __init__(self, draft: TournamentDraft, director: str, now: float, club_zone: str, t: Language) -> None:
        self._draft, self._me, self._now, self._club_zone, self._t = draft, director, now, club_zone, t

    def screen(self, name: str = "main", page: int = 0) -> Screen:
        pages: dict[str, Callable[[int], tuple[Text, Keyboard]]] = {
            "main": self._main,
            "terms": self._terms,
            "rounds": self._rounds,
            "divisions": self._divisions,
            "weeks": self._weeks,
            "day": self._days,
            "hour": self._hours,
            "zone": self._zones,
            "name": self._name,
        }
        t, draft = self._t, self._draft
        prompt, rows = pages[registry.one_of(name, pages)](page)
        heading = t("Editing the sign-up. Nothing has changed yet.") if draft.tournament_id else t("Tournament draft")
        unused = t.text("I did not use “{words}”.", words=user_text(excerpt(draft.unused)))
        text = lines(
            bold(f"📝 {heading}"),
            options_text(draft.options, self._now, t),
            joined("⚠️", unused) if draft.unused else None,
            "",
            prompt,
        )
        return Screen(text, rows, private=True)

    def _sets(self, label: str, option: str, value: int = 0) -> Button:
        return Button(label, SET(self._me, self._draft.id, option, value))

    def _opens(self, label: str, screen: str, page: int = 0) -> Button:
        return Button(label, SHOW(self._me, self._draft.id, screen, page))

    def _back(self) -> Button:
        return self._opens(self._t("Back"), "main")

    def _main(self, page: int) -> tuple[Text, Keyboard]:
        t, me, draft, options = self._t, self._me, self._draft, self._draft.options
        rules, schedule = options.rules, options.schedule
        formats = [
            self._sets(ticked(t(FORMATS[each]), each is rules.format), "format", number)
            for number, each in enumerate(_FORMATS)
        ]
        about = [self._opens(t("Change terms"), "terms")]
        if rules.format is Format.SWISS:
            about.append(self._opens(t("Rounds"), "rounds"))
        if rules.format is Format.KNOCKOUT:
            about.append(self._sets(ticked(t("Consolation"), rules.consolation), "consolation", not rules.consolation))
        about.append(self._sets(ticked(t("Closed"), rules.closed), "closed", not rules.closed))
        league = (
            self._opens(t("Divisions"), "divisions"),
            self._opens(t("Weeks"), "weeks"),
            self._sets(ticked(t("By last season"), bool(rules.last_season)), "last-season", not rules.last_season),
        )
        start = [self._opens(t("Day"), "day"), self._opens(t("Hour"), "hour")]
        if schedule:
            weekly = self._sets(ticked(t("Weekly"), schedule.weekly), "weekly", not schedule.weekly)
            start += [self._opens(t("Zone"), "zone"), *[weekly] * (rules.format is not Format.LEAGUE)]
        post = Button(t("Save") if draft.tournament_id else t("Post"), POST(me, draft.id, draft.version), Tone.GOOD)
        rows = (
            tuple(formats),
            tuple(about),
            *[league] * (rules.format is Format.LEAGUE),
            tuple(start),
            (post, self._opens(t("Name"), "name"), Button(t("Discard"), DISCARD(me, draft.id))),
        )
        if draft.tournament_id:
            return t.text("When you save it, everyone who has joined is told."), rows
        return t.text("Check each line. Nobody can join until you post it."), rows

    def _terms(self, page: int) -> tuple[Text, Keyboard]:
        """Offer the usual terms of a match, or on the second page all of them."""
        token = partial(TERMS, self._me, self._draft.id)
        rows = terms_buttons(self._draft.options.terms, self._t, token, more=bool(page), money=False)
        return self._t.text("On what terms are the matches played?"), rows if page else (*rows, (self._back(),))

    def _rounds(self, page: int) -> tuple[Text, Keyboard]:
        counts = [self._sets(str(count), "rounds", count) for count in range(1, MOST_ROUNDS + 1)]
        automatic = self._sets(rounds_text(replace(self._draft.options.rules, rounds_asked=0), self._t), "rounds")
        return self._t.text("How many rounds?"), (*in_rows(counts, 5), (automatic, self._back()))

    def _divisions(self, page: int) -> tuple[Text, Keyboard]:
        t = self._t
        counts = [self._sets(str(count), "divisions", count) for count in range(1, MOST_DIVISIONS + 1)]
        automatic = self._sets(t("Divisions: automatic"), "divisions")
        return t.text("How many divisions?"), (*in_rows(counts, 5), (automatic, self._back()))

    def _weeks(self, page: int) -> tuple[Text, Keyboard]:
        counts = [self._sets(str(count), "weeks", count) for count in _WEEKS_OFFERED]
        return self._t.text("How many weeks does the season last?"), (*in_rows(counts, 5), (self._back(),))

    def _days(self, page: int) -> tuple[Text, Keyboard]:
        t, schedule = self._t, self._draft.options.schedule
        today = datetime.fromtimestamp(self._now, zone_of(schedule.zone if schedule else self._club_zone)).date()
        pages = in_rows(
            [
                self._sets(format_date(day, t("EEE d MMM"), locale=t.code), "day", day.toordinal())
                for day in (today + timedelta(ahead) for ahead in range(FURTHEST_START // DAY))
            ],
            _DAYS_SHOWN,
        )
        page %= len(pages)
        turns = [
            self._opens(arrow, "day", to) for arrow, to in (("◀", page - 1), ("▶", page + 1)) if 0 <= to < len(pages)
        ]
        last = (self._sets(t("No set start"), "no-start"), self._back())
        return t.text("Which day?"), (*in_rows(pages[page], 3), tuple(turns), last)

    def _hours(self, page: int) -> tuple[Text, Keyboard]:
        """Offer half a day's hours, the later half first, and the minutes."""
        shown, other = (_HOURS_SHOWN, 0) if page == 0 else (0, _HOURS_SHOWN)
        hours = [self._sets(f"{hour:02}", "hour", hour) for hour in range(shown, shown + _HOURS_SHOWN)]
        minutes = tuple(self._sets(f":{minute:02}", "minute", minute) for minute in range(0, 60, 15))
        turn = self._opens(f"{other:02}–{other + _HOURS_SHOWN - 1}", "hour", not page)
        return self._t.text("At what time?"), (*in_rows(hours, 4), minutes, (turn, self._back()))

    def _zones(self, page: int) -> tuple[Text, Keyboard]:
        offered = (self._club_zone, *_ZONES)
        zones = [self._sets(zone, "zone", offered.index(zone)) for zone in dict.fromkeys(offered)]
        prompt = self._t.text("For another zone, send /tournament with just the start and a city.")
        return prompt, in_rows([*zones, self._back()], 2)

    def _name(self, page: int) -> tuple[Text, Keyboard]:
        t = self._t
        remove = [self._sets(t("No name"), "no-name")] if self._draft.options.name else []
        return t.text("To name it, send /tournament with just the name, in quotes."), ((*remove, self._back()),)


def options_text(options: Options, now: float, t: Language) -> Text:
    """List every option, one a line, for a director to check."""
    rules, terms, schedule = options.rules, options.terms, options.schedule
    rounds = rounds_text(rules, t) if rules.format is Format.SWISS else None
    # `terms_text` says only that a match is friendly, and this must also say that it is not.
    matches = (terms_text(terms._replace(friendly=False), t), t("Friendly") if terms.friendly else t("Rated"))
    return lines(
        t.text("Name: {name}", name=user_text(options.name)) if options.name else t("No name"),
        t.text("Format: {format}", format=joined(format_text(rules, t), rounds, by=" · ")),
        season_text(rules, t) if rules.format is Format.LEAGUE else None,
        t.text("Matches: {terms}", terms=joined(*matches, by=" · ")),
        t(PACE_LABELS[terms.pace]),
        t.text("Start: {start}", start=_start_text(schedule, now, t) if schedule else t("when the director says so")),
        t("It repeats every week.") if schedule and schedule.weekly else None,
        t("Closed: the director admits each player.") if rules.closed else None,
    )


def format_text(rules: Rules, t: Language) -> str:
    """Name the format with its options, for the draft and the tournament's main message."""
    return t("Knockout with a consolation") if rules.consolation else t(FORMATS[rules.format])


def rounds_text(rules: Rules, t: Language) -> str:
    return t.plural("{n} round", "{n} rounds", rules.rounds_asked) if rules.rounds_asked else t("Rounds: automatic")


def season_text(rules: Rules, t: Language) -> Text:
    """Give a league's own options."""
    asked = rules.divisions_asked
    return joined(
        t.plural("{n} division", "{n} divisions", asked) if asked else t("Divisions: automatic"),
        t("seeded by the last season") if rules.last_season else t("seeded by rating"),
        t.plural("{n} week", "{n} weeks", rules.weeks or USUAL_WEEKS),
        by=" · ",
    )


def _start_text(schedule: Schedule, now: float, t: Language) -> Text:
    """Write a start in its own zone, never the reader's, so that a wrong zone shows."""
    local = datetime.fromtimestamp(schedule.start, zone_of(schedule.zone))
    moment = format_datetime(local, t("EEE d MMM, HH:mm"), locale=t.code)
    minutes = math.ceil(round(schedule.start - now) / MINUTE)  # Or a second short of 2 hours would be 120 minutes.
    wait = format_timedelta(minutes * MINUTE, "minute", threshold=2, add_direction=True, locale=t.code)
    return joined(Span(f"{moment} {schedule.zone}"), wait, by=" · ")
