"""How a tournament goes on by itself, from its start to its champion."""

from collections.abc import Mapping
from dataclasses import replace
from typing import NamedTuple

from bot.engine import Ending, Refusal
from bot.features.match.model.stored import EndReason, Status, StoredMatch, leader

from . import divisions, knockout, round_robin, season, swiss
from .standings import standings
from .tournament import CutShort, Format, Out, Pairing, Stage, State, Tournament

_DRAWS = {
    Format.KNOCKOUT: knockout.drawn,
    Format.SWISS: swiss.drawn,
    Format.ROUND_ROBIN: round_robin.drawn,
    Format.LEAGUE: divisions.drawn,
}


class Verdict(NamedTuple):
    """How a pairing's match ended, by seat. With no winner and nobody absent, it is played again."""

    winner: int | None = None
    score: tuple[int, int] | None = None
    absent: tuple[int, ...] = ()
    cut_short: CutShort | None = None


def started(tournament: Tournament, ratings: Mapping[int, float], now: float = 0) -> Tournament:
    """Seed and start the tournament. A league's season runs from `now`."""
    require_sign_up(tournament)
    if len(tournament.active) < 2:
        raise Refusal("A tournament needs at least 2 players, and this one has {count}.", count=len(tournament.active))
    seeds = {number: seed for seed, number in enumerate(divisions.seeding(tournament, ratings), 1)}
    if tournament.format is Format.LEAGUE:
        tournament = season.begun(tournament, now)
    entrants = tuple(entrant._replace(seed=seeds.get(number)) for number, entrant in enumerate(tournament.entrants))
    if tournament.format is not Format.LEAGUE:  # It may have been one before an edit.
        entrants = tuple(entrant._replace(division=0) for entrant in entrants)
    return advanced(_DRAWS[tournament.format](replace(tournament, stage=Stage.RUNNING, entrants=entrants)))


def started_on_time(tournament: Tournament, ratings: Mapping[int, float], now: float) -> Tournament:
    """Start the tournament without those who missed its check-in, or call it off if too few are left."""
    for number in tournament.active if tournament.stage is Stage.CHECK_IN else ():
        if not tournament.entrants[number].checked_in:
            tournament = tournament.with_out(number, Out.ABSENT)
    if len(tournament.active) < 2:
        return replace(tournament, stage=Stage.DESERTED)
    return started(tournament, ratings, now)


def require_sign_up(tournament: Tournament) -> None:
    require_open(tournament)
    if tournament.is_running:
        raise Refusal("This tournament has already started.")


def require_open(tournament: Tournament) -> None:
    if tournament.has_ended:
        raise Refusal("This tournament is over.")


def ready(tournament: Tournament) -> list[Pairing]:
    """Return the pairings whose matches can start: neither entrant is playing, or has an earlier one to play.

    In a league, it is those for which both have said that they are ready.
    """
    if tournament.format is Format.LEAGUE:
        return season.agreed(tournament) if tournament.is_running else []
    away = round_robin.awaited(tournament)
    engaged = {entrant for pairing in tournament.playing for entrant in pairing.present}
    found = []
    for pairing in tournament.unsettled if tournament.is_running else ():
        if not away.isdisjoint(pairing.present):
            continue
        if pairing.state is State.WAITING and engaged.isdisjoint(pairing.present):
            found.append(pairing)
        engaged.update(pairing.present)
    return found


def with_match(tournament: Tournament, pairing: Pairing, match_id: int) -> Tournament:
    return tournament.with_pairings(pairing._replace(state=State.PLAYING, match_id=match_id))


def with_verdict(tournament: Tournament, pairing: Pairing, verdict: Verdict) -> Tournament:
    """Record how a pairing's match ended, and withdraw whoever did not come. A league takes only that match."""
    if verdict.winner is None and not verdict.absent:
        agreement = pairing.offer if pairing.state is State.PLAYING else None
        return tournament.with_pairings(pairing.reopened()._replace(offer=agreement))
    for entrant in (pairing.present[seat] for seat in verdict.absent if tournament.format is not Format.LEAGUE):
        tournament = tournament.with_out(entrant, tournament.entrants[entrant].out or Out.ABSENT)
    winner = None if verdict.winner is None else pairing.entrants[verdict.winner]
    state = State.WALKOVER if verdict.absent else State.PLAYED
    return tournament.with_pairings(
        pairing._replace(state=state, winner=winner, score=verdict.score, cut_short=verdict.cut_short)
    )


def with_concession(tournament: Tournament, pairing: Pairing, verdict: Verdict) -> Tournament:
    """Record a match that was given up by leaving. It keeps its score, but does not count as played."""
    winner = None if verdict.winner is None else pairing.entrants[verdict.winner]
    return tournament.with_pairings(
        pairing._replace(state=State.WALKOVER, winner=winner, score=verdict.score, cut_short=verdict.cut_short)
    )


def is_held_up(tournament: Tournament) -> bool:
    """Whether all that is left are the matches of no-shows who may still come back."""
    return tournament.is_running and 0 < len(round_robin.put_off(tournament)) == len(tournament.unsettled)


def without_waiting(tournament: Tournament) -> Tournament:
    """Forfeit the matches that were put off for no-shows."""
    return tournament.with_pairings(*(_unplayed(tournament, each) for each in round_robin.put_off(tournament)))


def advanced(tournament: Tournament) -> Tournament:
    """Apply all that needs no play: byes, forfeits, a bracket's next pairings, and the end."""
    while tournament.is_running:
        unplayable = [
            each for each in tournament.playing + ready(tournament) if len(_active_entrants(tournament, each)) < 2
        ]
        if unplayable:
            tournament = tournament.with_pairings(*(_unplayed(tournament, each) for each in unplayable))
        elif tournament.format is Format.KNOCKOUT and (new_pairings := knockout.next_pairings(tournament)):
            tournament = tournament.paired(new_pairings)
        elif season.is_played_out(tournament) and tournament.unsettled:
            tournament = season.without_unplayed(tournament)
        elif tournament.unsettled or swiss.field_to_pair(tournament):
            break
        else:
            champion = _champion(tournament)
            stage = Stage.DESERTED if champion is None else Stage.FINISHED
            tournament = replace(tournament, stage=stage, champion=champion)
    return tournament


def ends_at_once(tournament: Tournament) -> bool:
    """Whether a tournament, as an act would leave it, has nothing more to wait for."""
    return tournament.is_running and advanced(tournament).has_ended


def has_more_to_play(tournament: Tournament, entrant: int) -> bool:
    """Whether this entrant would have another match, if they had not withdrawn."""
    if not (tournament.is_running and tournament.entrants[entrant].seed):
        return False
    if tournament.next_pairing(entrant) or swiss.has_rounds_left(tournament):
        return True
    if tournament.format is not Format.KNOCKOUT:
        return False
    return knockout.Bracket(tournament.with_out(entrant, None)).awaits(entrant) is not None


def _active_entrants(tournament: Tournament, pairing: Pairing) -> list[int]:
    return [entrant for entrant in pairing.present if tournament.entrants[entrant].out is None]


def _unplayed(tournament: Tournament, pairing: Pairing) -> Pairing:
    """Settle a pairing that lacks two players, as a bye or a walkover."""
    fit = _active_entrants(tournament, pairing)
    is_bye = len(pairing.present) < 2 and len(fit) == len(pairing.present)
    return pairing._replace(state=State.BYE if is_bye else State.WALKOVER, winner=fit[0] if fit else None)


def _champion(tournament: Tournament) -> int | None:
    if tournament.format is Format.KNOCKOUT:
        final = knockout.Bracket(tournament).final()
        return final.winner if final else None
    if tournament.format is Format.LEAGUE:
        scored = (each.entrant for each in standings(tournament) if each.points)
        return next((each for each in scored if tournament.entrants[each].out is None), None)
    leader = standings(tournament)[0].entrant
    return leader if tournament.entrants[leader].out is None else None


def verdict_of(stored: StoredMatch) -> Verdict:
    """Return what an ended match means for its pairing.

    A draw is played again, as is a match cancelled without a ruling.
    """
    match = stored.match
    first, second = match.score
    if stored.status is Status.FINISHED and match.winner is not None:
        ending = match.game.result.ending if match.game.result else None
        if ending is Ending.TIMED_OUT and 1 - match.winner in stored.absent:
            return Verdict(match.winner, absent=(1 - match.winner,))
        # A match's winner gets its length: no more after a gammon, and no less when it is conceded.
        won = match.length or match.score[match.winner]
        verdict = Verdict(match.winner, (first, won) if match.winner else (won, second))
        if ending in (Ending.CONCEDED, Ending.TIMED_OUT):
            stood = match.shown_score if match.length else None
            return verdict._replace(cut_short=CutShort(ending is Ending.TIMED_OUT, stood))
        return verdict
    match stored.end_reason:
        case EndReason.NO_SHOW:
            return Verdict(1 - stored.absent[0] if len(stored.absent) == 1 else None, absent=stored.absent)
        case EndReason.OUT_OF_REACH:
            return Verdict(absent=(0, 1))
        case EndReason.OVERTIME:
            return Verdict(leader(stored), (first, second))
    return Verdict()
