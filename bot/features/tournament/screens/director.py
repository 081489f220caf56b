"""The pieces of wording that a tournament's messages share."""

from collections.abc import Mapping
from typing import Any

from bot.core.people import Profile
from bot.features.tournament.actions.directing import Act, DirectorAction, overruled
from bot.features.tournament.actions.queries import Overview
from bot.features.tournament.model.tournament import State, Tournament
from bot.i18n.language import Language
from bot.i18n.text import Text, joined, lines, user_text

from .phrases import name_of, span_text, title_of, versus


def question_text(
    overview: Overview, director: str, act: Act, after: Tournament, added: Profile | None, t: Language
) -> Text:
    stored, tournament = overview.stored, overview.stored.tournament
    title, more = title_of(stored, t), span_text(stored.timing.extension, t)
    pairing = tournament.pairing(act.pairing) if act.kind in (DirectorAction.AWARD, DirectorAction.REPLAY) else None
    match = versus(overview, pairing.present if pairing else (), t)
    match act.kind:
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
    kind, more = DirectorAction(detail["deed"]), span_text(overview.stored.timing.extension, t)
    by = user_text(detail["by"] or t("A former player"))
    match = versus(overview, detail["entrants"], t)
    match kind:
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
