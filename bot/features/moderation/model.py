"""What a ban and a void do to a tournament, and whose results an admin may void."""

from dataclasses import replace
from enum import StrEnum

from bot.features.match.model.stored import EndReason, StoredMatch, leader
from bot.features.tournament.model import changes, knockout, own_place, progress, round_robin
from bot.features.tournament.model.stored import StoredTournament
from bot.features.tournament.model.tournament import Format, Out, State, Tournament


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
    own = stored.number_of(admin)
    if any(own in each.present for each in later):
        raise changes.own_match()
    reopened = own_place.after_ruling(tournament, tournament.without(*later).with_pairings(pairing.reopened()), own)
    effect = Effect.TO_ARRANGE if tournament.format is Format.LEAGUE else Effect.REOPENS
    return effect, replace(stored, tournament=reopened, acts=stored.acts + 1)


def would_be_struck(tournament: Tournament, entrant: int | None) -> bool:
    """Whether withdrawing an entrant now would take their results out of the table."""
    return entrant is not None and entrant in round_robin.struck(tournament.with_out(entrant, Out.LEFT))


def before_ban(stored: StoredTournament, player: str, admin: str) -> StoredTournament:
    """Return a tournament without the admin, if a ban would settle or erase a match of theirs in it."""
    tournament, theirs, own = stored.tournament, stored.number_of(player), stored.number_of(admin)
    if theirs is None or own is None or not progress.has_more_to_play(tournament, theirs):
        return stored
    if theirs not in tournament.active and not changes.may_come_back(tournament, theirs):
        return stored
    foreseen, pairing = tournament, tournament.next_pairing(theirs)
    if tournament.format is Format.KNOCKOUT and pairing and own not in pairing.present:
        # A ban lets a match in progress finish, so they may win it and forfeit the next.
        foreseen = tournament.with_pairings(pairing._replace(state=State.PLAYED, winner=theirs))
    ruled = own_place.after_ruling(foreseen, foreseen.with_out(theirs, Out.DROPPED), own)
    return stored.with_tournament(tournament.with_entrant(own, ruled.entrants[own]))
