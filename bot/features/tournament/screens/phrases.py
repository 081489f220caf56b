"""The pieces of wording that a tournament's messages share."""

from collections.abc import Callable, Mapping, Sequence
from datetime import datetime
from typing import Any

from babel.dates import format_datetime

from bot.core.clocks import HOUR, MINUTE
from bot.core.people import Profile
from bot.engine.errors import N_
from bot.features.match.screens.phrases import duration_text
from bot.features.tournament.actions.directing import Act, DirectorAction, overruled
from bot.features.tournament.actions.queries import Overview
from bot.features.tournament.model.stored import StoredTournament
from bot.features.tournament.model.tournament import Format, Pairing, State, Tournament
from bot.i18n.direction import sent_length
from bot.i18n.language import Language
from bot.i18n.text import Span, Text, joined, lines, plain, user_text
from bot.messaging.zones import zone_of

FORMATS = {Format.KNOCKOUT: N_("Knockout"), Format.SWISS: N_("Swiss"), Format.ROUND_ROBIN: N_("Round robin")}
_UNNAMED = {
    Format.KNOCKOUT: N_("Knockout tournament"),
    Format.SWISS: N_("Swiss tournament"),
    Format.ROUND_ROBIN: N_("Round-robin tournament"),
}
_LAST_ROUNDS = (N_("Final"), N_("Semi-finals"), N_("Quarter-finals"))
_LONGEST_NAME, _LONGEST_TAG = 32, 20


def title_of(stored: StoredTournament, t: Language) -> Span:
    return user_text(stored.name or t(_UNNAMED[stored.tournament.format]))


def name_of(overview: Overview, entrant: int, t: Language, *, called: bool = False) -> Span:
    """A name that is `called` notifies its player."""
    profile = overview.profile(entrant)
    if profile is None:
        return Span(t("A former player"))
    name = _told_apart(profile, entrant) if profile.name.casefold() in overview.namesakes else profile.name
    return user_text(name, profile.id if called else None)


def _told_apart(profile: Profile, entrant: int) -> str:
    """A name with its username, or else with its number in the order of joining. Two fit on one button."""
    username = profile.username or profile.handle
    tag = f" (@{username})" if username and len(username) <= _LONGEST_TAG else f" ({entrant + 1})"
    room = _LONGEST_NAME - len(tag)
    return (profile.name if len(profile.name) <= room else f"{profile.name[: room - 1]}…") + tag


def versus(overview: Overview, entrants: Sequence[int], t: Language) -> Text:
    return joined(*(name_of(overview, entrant, t) for entrant in entrants), by=" – ")


def round_name(tournament: Tournament, number: int, t: Language, *, consolation: bool = False) -> str:
    to_come = tournament.rounds - consolation - number
    if tournament.format is not Format.KNOCKOUT:
        return t("Round {number} of {count}", number=number, count=tournament.rounds)
    return t(_LAST_ROUNDS[to_come]) if to_come < len(_LAST_ROUNDS) else t("Round {number}", number=number)


def round_of(tournament: Tournament, pairing: Pairing, t: Language) -> str:
    name = round_name(tournament, pairing.round, t, consolation=pairing.consolation)
    return t("{round} (consolation)", round=name) if pairing.consolation else name


def present_round(tournament: Tournament, t: Language) -> str:
    """The earliest that is still being played."""
    if unsettled := tournament.unsettled:
        return round_of(tournament, min(unsettled, key=lambda each: (each.consolation, each.round)), t)
    return round_name(tournament, min(tournament.rounds_paired + 1, tournament.rounds), t)


def moment_text(at: float, zone: str, t: Language) -> Span:
    """In `zone`, unless the platform can show it in the reader's own."""
    local = format_datetime(datetime.fromtimestamp(at, zone_of(zone)), t("EEE d MMM, HH:mm"), locale=t.code)
    return Span(f"{local} {zone}", moment=int(at))


def span_text(seconds: int, t: Language) -> str:
    """As `duration_text`, which would round 75 minutes down to an hour."""
    return t.plural("{n} minute", "{n} minutes", seconds // MINUTE) if seconds % HOUR else duration_text(seconds, t)


def fitted(whole: Callable[[list[Text]], Text], items: list[Text], room: int, t: Language) -> Text:
    """`whole` of as many items as leave it within `room` UTF-16 units, and a count of the rest."""
    room -= _units(whole([t.text("…and {count} more.", count=len(items))]))
    for count, item in enumerate(items):
        if (room := room - _units(item) - 2) < 0:
            return whole([*items[:count], t.text("…and {count} more.", count=len(items) - count)])
    return whole(items)


def _units(text: Text) -> int:
    """With what an adapter may add to keep each name inert."""
    marks = sum(not (letter.isalnum() or letter.isspace()) for letter in plain(text))
    return sent_length(text) + marks


def question_text(
    overview: Overview, director: str, act: Act, after: Tournament, added: Profile | None, t: Language
) -> Text:
    stored, tournament = overview.stored, overview.stored.tournament
    title, more = title_of(stored, t), span_text(stored.timing.extension, t)
    pairing = tournament.pairing(act.pairing) if act.deed in (DirectorAction.AWARD, DirectorAction.REPLAY) else None
    match = versus(overview, pairing.present if pairing else (), t)
    match act.deed:
        case DirectorAction.ADD:
            name = user_text(added.name if added else t("A former player"))
            return t.text("Add {name} to {title}?", name=name, title=title)
        case DirectorAction.DROP:
            question = t.text("Drop {name} from {title}?", name=name_of(overview, act.entrant, t), title=title)
        case DirectorAction.EXTEND if tournament.is_running:
            return t.text("Give every match in progress {time} more?", time=more)
        case DirectorAction.EXTEND:
            return t.text("Put the start off by {time}?", time=more)
        case DirectorAction.AWARD:
            question = t.text("Award {match} to {name}?", match=match, name=name_of(overview, act.entrant, t))
        case DirectorAction.REPLAY:
            question = t.text("Have {match} played again from the start?", match=match)
        case DirectorAction.CANCEL:
            own = [each for each in tournament.playing if stored.number_of(director) in each.present]
            return joined(
                t.text("Cancel {title}? This cannot be undone.", title=title),
                t("Its matches in progress stop, unrated.") if tournament.playing != own else None,
                t("Your own match counts as conceded, unless you finish it first.") if own else None,
                t("It will not repeat.") if stored.schedule and stored.schedule.weekly else None,
            )
    stopped = [each for each in tournament.playing if each not in after.playing or {*each.present} - {*after.active}]
    others = [versus(overview, each.present, t) for each in stopped if each is not pairing]
    return lines(
        question,
        t("That match stops, unrated.") if pairing in stopped else None,
        *(t.text("{match} stops, unrated.", match=other) for other in others),
        *(
            t.text("The result of {match} is taken back, with any rating.", match=versus(overview, each.present, t))
            for each in overruled(tournament, after)
            if each.state is State.PLAYED
        ),
    )


def log_text(overview: Overview, detail: Mapping[str, Any], t: Language) -> Text:
    """`detail` is as `directing.direct` stores it. Whoever is added or dropped is notified."""
    deed, more = DirectorAction(detail["deed"]), span_text(overview.stored.timing.extension, t)
    by = user_text(detail["by"] or t("A former player"))
    match = versus(overview, detail["entrants"], t)
    match deed:
        case DirectorAction.ADD:
            said = t.text("{by} added {name}.", by=by, name=name_of(overview, detail["entrant"], t, called=True))
        case DirectorAction.DROP:
            said = t.text("{by} dropped {name}.", by=by, name=name_of(overview, detail["entrant"], t, called=True))
        case DirectorAction.EXTEND if detail["running"]:
            said = t.text("{by} gave the matches in progress {time} more.", by=by, time=more)
        case DirectorAction.EXTEND:
            said = t.text("{by} put the start off by {time}.", by=by, time=more)
        case DirectorAction.AWARD:
            name = name_of(overview, detail["entrant"], t)
            said = t.text("{by} awarded {match} to {name}.", by=by, match=match, name=name)
        case DirectorAction.REPLAY:
            said = t.text("{by} ordered {match} to be played again.", by=by, match=match)
        case DirectorAction.CANCEL:
            said = t.text("{by} cancelled the tournament.", by=by)
    return joined(joined("📋", title_of(overview.stored, t)), said, by=": ")
