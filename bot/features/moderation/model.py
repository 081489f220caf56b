"""What a ban and a void do to a tournament, and whose results an admin may void."""

from dataclasses import replace
from enum import StrEnum

from bot.engine import Refusal
from bot.features.match.model.stored import EndReason, StoredMatch, leader
from bot.features.tournament.model import knockout, round_robin
from bot.features.tournament.model.stored import StoredTournament
from bot.features.tournament.model.tournament import Format, Out, Pairing, State, Tournament


class Effect(StrEnum):
    """What a void does to the tournament of its match."""

    NONE = "none"
    """No tournament rests on the result."""
    REOPENS = "reopens"
    """The pairing is played again, or forfeited by a player who has withdrawn."""
    TO_ARRANGE = "to-arrange"
    """The pairing is a league's, whose players start it themselves."""
    ENDED = "ended"
    """The tournament is over, and its table or bracket stands."""
    BUILT_ON = "built-on"
    """A later match of the bracket has been played on the result, so the bracket stands."""


def has_lost(stored: StoredMatch, player: str) -> bool:
    """Whether the player lost this match, or any game of this money session."""
    if player not in stored.players:
        return False
    other = 1 - stored.seat_of(player)
    if stored.match.money:
        return stored.match.score[other] > 0
    return other == (leader(stored) if stored.end_reason is EndReason.OVERTIME else stored.match.winner)


def after_void(stored: StoredTournament, match_id: int, admin: str) -> tuple[Effect, StoredTournament]:
    """Return what voiding a match does to its tournament, and the tournament after it."""
    tournament = stored.tournament
    pairing = next((each for each in tournament.pairings if each.match_id == match_id and not each.awarded), None)
    if pairing is None:
        return Effect.NONE, stored
    if tournament.has_ended:
        return Effect.ENDED, stored
    later = knockout.dependent_pairings(tournament, pairing) if tournament.format is Format.KNOCKOUT else []
    if any(each.state is State.PLAYED for each in later):
        return Effect.BUILT_ON, stored
    if (own := stored.number_of(admin)) is not None and any(own in each.present for each in later):
        raise Refusal("You cannot decide your own match, or one that leads to it. Ask an admin who is not in it.")
    reopened = tournament.without(*later).with_pairings(pairing.reopened())
    effect = Effect.TO_ARRANGE if tournament.format is Format.LEAGUE else Effect.REOPENS
    return effect, replace(stored, tournament=reopened, acts=stored.acts + 1)


def would_be_struck(tournament: Tournament, entrant: int | None) -> bool:
    """Whether withdrawing an entrant now would take their results out of the table."""
    return entrant is not None and entrant in round_robin.struck(tournament.with_out(entrant, Out.LEFT))


def has_lost_or_plays(tournament: Tournament, entrant: int, other: int) -> bool:
    """Whether an entrant has lost to another, or is playing them now."""
    met = [each for each in tournament.pairings_of(entrant) if other in each.present]
    return any(each.winner == other or each.state is State.PLAYING for each in met)


def unplayed_between(tournament: Tournament, first: int, second: int) -> list[Pairing]:
    """Return two entrants' pairings that one's withdrawal would give the other. A league gives none away."""
    if tournament.format is Format.LEAGUE:
        return []
    return [each for each in tournament.pairings if each.state is State.WAITING and {*each.entrants} == {first, second}]


def forfeited_by_both(tournament: Tournament, pairings: list[Pairing]) -> Tournament:
    return tournament.with_pairings(*(each._replace(state=State.WALKOVER) for each in pairings))


def may_meet_next(tournament: Tournament, entrant: int, other: int) -> bool:
    """Whether `other` could be the opponent in the next match that an entrant of a bracket has yet to begin."""
    if tournament.format is not Format.KNOCKOUT or not tournament.is_running:
        return False
    own, theirs = (max(tournament.pairings_of(each), key=lambda one: one.number) for each in (entrant, other))
    if own.state is State.WAITING or own == theirs:
        return own.state is State.WAITING and own == theirs
    rounds_to_go = own.round + 1 - theirs.round
    return own.consolation == theirs.consolation and rounds_to_go > 0 and theirs.slot >> rounds_to_go == own.slot >> 1
