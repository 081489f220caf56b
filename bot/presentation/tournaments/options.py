"""A tournament's options in words, a line each, for a draft and for the notice of an edit."""

from datetime import datetime

from babel.dates import format_datetime, format_timedelta

from bot.i18n.language import Language
from bot.i18n.text import Span, Text, joined, lines, user_text
from bot.play.tournaments.options import Options
from bot.play.tournaments.timing import Schedule, zone_of
from bot.play.tournaments.tournament import Format, Rules

from ..phrases import PACE_LABELS, terms_text
from .phrases import FORMATS


def options_text(options: Options, now: float, t: Language) -> Text:
    rules, terms, schedule = options.rules, options.terms, options.schedule
    kind = t("Knockout with a consolation") if rules.consolation else t(FORMATS[rules.format])
    rounds = rounds_text(rules, t) if rules.format is Format.SWISS else None
    # `terms_text` says only that a match is friendly, and this must also say that it is not.
    matches = (terms_text(terms._replace(friendly=False), t), t("Friendly") if terms.friendly else t("Rated"))
    return lines(
        t.text("Name: {name}", name=user_text(options.name)) if options.name else t("No name"),
        t.text("Format: {format}", format=joined(kind, rounds, by=" · ")),
        t.text("Matches: {terms}", terms=joined(*matches, by=" · ")),
        t(PACE_LABELS[terms.pace]),
        t.text("Start: {start}", start=_start_text(schedule, now, t) if schedule else t("when the director says so")),
        t("It repeats every week.") if schedule and schedule.weekly else None,
    )


def rounds_text(rules: Rules, t: Language) -> str:
    return t.plural("{n} round", "{n} rounds", rules.rounds_asked) if rules.rounds_asked else t("Rounds: automatic")


def _start_text(schedule: Schedule, now: float, t: Language) -> Text:
    """Always in its own zone, and not the reader's, so that a wrong zone shows."""
    local = datetime.fromtimestamp(schedule.start, zone_of(schedule.zone))
    moment = format_datetime(local, t("EEE d MMM, HH:mm"), locale=t.code)
    wait = format_timedelta(round(schedule.start - now), "minute", threshold=2, add_direction=True, locale=t.code)
    return joined(Span(f"{moment} {schedule.zone}"), wait, by=" · ")
