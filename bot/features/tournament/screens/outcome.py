"""How a tournament ended, in words: its champion, its runners-up and one reader's place."""

from bot.features.tournament.model import knockout, round_robin
from bot.features.tournament.model.standings import settled_by_seed, standings
from bot.features.tournament.model.stored import Overview
from bot.features.tournament.model.tournament import Format, Out, Stage, Tournament
from bot.i18n.language import Language
from bot.i18n.text import Text, joined, lines

from . import league
from .phrases import LONGEST_CAPTION, fitted, name_of, round_of, title_of

_MEDALS = ("🥈", "🥉")
_MOST_TIES = 8


def outcome_text(overview: Overview, t: Language, *, called: bool = False) -> Text:
    """Name the champion and runners-up, or say why there is none. If `called`, it notifies the champion."""
    said = _result_text(overview, t, called=called)
    return joined(said, t("It will not repeat.")) if overview.stored.is_last_empty_week else said


def _result_text(overview: Overview, t: Language, *, called: bool) -> Text:
    tournament, title = overview.stored.tournament, title_of(overview.stored, t)
    if tournament.stage is Stage.CANCELLED:
        return t.text("{title} was cancelled.", title=title)
    if tournament.champion is None and tournament.format is Format.LEAGUE and tournament.rounds:
        return t.text("{title} ends with no winner: nobody has earned a point.", title=title)
    if tournament.champion is None and tournament.format is Format.LEAGUE and overview.stored.schedule:
        return t.text("{title} is called off: fewer than 2 players joined.", title=title)
    if tournament.champion is None and tournament.rounds:
        return t.text("{title} ends with no winner: nobody was left to win it.", title=title)
    if tournament.champion is None and overview.stored.schedule:
        return t.text("{title} is called off: fewer than 2 players checked in.", title=title)
    if tournament.champion is None:
        return t.text("{title} is called off: nobody started it.", title=title)
    name = name_of(overview, tournament.champion, t, called=called)
    said = t.text("🏆 {name} is the champion of {title}!", name=name, title=title)
    if tournament.format is Format.LEAGUE:
        return fitted(lambda moves: lines(said, *moves), league.moves_text(overview, t), LONGEST_CAPTION - 200, t)
    return lines(said, *_runners_up(overview, t), _seed_text(tournament, t), struck_text(tournament, t))


def place_text(tournament: Tournament, entrant: int | None, t: Language) -> str | None:
    """Say where one reader came, in a tournament that was played to its end."""
    if entrant is None or entrant not in tournament.seeded or tournament.stage is not Stage.FINISHED:
        return None
    if entrant == tournament.champion:
        return t("You are the champion.")
    if tournament.format is Format.KNOCKOUT:
        last = max(tournament.pairings_of(entrant), key=lambda each: (each.consolation, each.round))
        return t("Your last round: {round}.", round=round_of(tournament, last, t))
    if tournament.entrants[entrant].out:
        return t("You are withdrawn from this tournament.")
    if tournament.format is Format.LEAGUE:
        return league.place_text(tournament, entrant, t)
    order = [each.entrant for each in standings(tournament)]
    return t("Your place: {place} of {count}.", place=order.index(entrant) + 1, count=len(order))


def struck_text(tournament: Tournament, t: Language) -> str | None:
    if not round_robin.struck(tournament):
        return None
    if tournament.format is Format.LEAGUE:
        return t("The results of anyone who withdrew with matches left are not counted.")
    return t("The results of anyone who withdrew before playing half of their matches are not counted.")


def _seed_text(tournament: Tournament, t: Language) -> str | None:
    runs = [] if tournament.format is Format.KNOCKOUT else settled_by_seed(tournament)
    if not runs:
        return None
    places = [f"{run[0]}–{run[-1]}" for run in runs[:_MOST_TIES]] + ["…"] * (len(runs) > _MOST_TIES)
    return t("Places {places} are level on every tie-break, and go by seed.", places=t.comma.join(places))


def _runners_up(overview: Overview, t: Language) -> list[Text]:
    tournament = overview.stored.tournament
    if tournament.format is not Format.KNOCKOUT:
        others = [each.entrant for each in standings(tournament)[1:] if each.entrant in tournament.active]
        return [joined(medal, name_of(overview, each, t)) for medal, each in zip(_MEDALS, others, strict=False)]
    bracket = knockout.Bracket(tournament)
    final, consolation = bracket.final(), bracket.final(consolation=True)
    told = [
        joined(_MEDALS[0], name_of(overview, each, t))
        for each in (final.present if final else ())
        if each != tournament.champion and tournament.entrants[each].out in (None, Out.FORGOTTEN)
    ]
    was_held = any(each.consolation and len(each.present) == 2 for each in tournament.pairings)
    if was_held and consolation and consolation.winner is not None:
        told.append(t.text("{name} wins the consolation.", name=name_of(overview, consolation.winner, t)))
    return told
