"""What a ban and a void do to a tournament, and whose results an admin may void."""

from dataclasses import replace
from enum import StrEnum

from bot.features.match.model.stored import EndReason, StoredMatch, leader
from bot.features.tournament.model import changes, knockout, own_place, progress, round_robin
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
    UNPLAYED = "unplayed"
    """The pairing is a league's whose season is over, so it cannot be played again."""
    FORFEITED = "forfeited"
    """Its winner has been forgotten, and the pairing goes to the loser."""
    ENDED = "ended"
    """The tournament is over, and its table or bracket stands."""
    BUILT_ON = "built-on"
    """A later match of the bracket has been played on the result, so the bracket stands."""


def losers(stored: StoredMatch) -> set[str | None]:
    """Return the people who lost this match, or any game of this money session. None has been forgotten."""
    seats = (0,) if stored.level else (0, 1)
    if stored.match.money:
        return {stored.players[seat] for seat in seats if stored.match.score[1 - seat] > 0}
    winner = leader(stored) if stored.end_reason is EndReason.OVERTIME else stored.match.winner
    return {stored.players[seat] for seat in seats if winner == 1 - seat}


def may_void(stored: StoredMatch, admin: str) -> bool:
    """Whether a result is surely not the admin's own loss. A forgotten loser could be anyone."""
    return losers(stored).isdisjoint((admin, None))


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
    effect, voided = _without_result(tournament, pairing)
    after = own_place.after_ruling(tournament, tournament.without(*later).with_pairings(voided), own)
    return effect, replace(stored, tournament=after, acts=stored.acts + 1)


def _without_result(tournament: Tournament, pairing: Pairing) -> tuple[Effect, Pairing]:
    winner, is_table = pairing.winner, tournament.format in (Format.LEAGUE, Format.ROUND_ROBIN)
    is_forgotten = winner is not None and tournament.entrants[winner].out is Out.FORGOTTEN
    if is_table and is_forgotten and winner is not None and winner not in round_robin.struck(tournament):
        # With a match left they would be struck, and an admin could be rid of their losses by voiding one win.
        loser = pairing.opponent_of(winner)
        return Effect.FORFEITED, pairing.reopened()._replace(state=State.WALKOVER, winner=loser, awarded=True)
    if tournament.format is not Format.LEAGUE:
        return Effect.REOPENS, pairing.reopened()
    return Effect.TO_ARRANGE if tournament.season.closed_at is None else Effect.UNPLAYED, pairing.reopened()


def is_ended_by_ban(stored: StoredTournament, player: str, admin: str) -> bool:
    """Whether a ban would end a tournament at once. It withdraws nobody who is in a match."""
    tournament, theirs = before_ban(stored, player, admin).tournament, stored.number_of(player)
    tournament = progress.advanced(tournament)
    if theirs is None or not tournament.is_running:
        return tournament.has_ended
    is_free = theirs in tournament.active and all(theirs not in each.present for each in tournament.playing)
    return is_free and progress.ends_at_once(tournament.with_out(theirs, Out.LEFT))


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
