"""What entrants and directors may do to a tournament.

Each function returns the changed one, or refuses. A newcomer's number is one past the last entrant's.
"""

from collections.abc import Callable
from dataclasses import replace
from enum import StrEnum
from typing import NamedTuple

from bot.engine import Refusal

from . import divisions, knockout, own_place, progress, round_robin, season, swiss
from .progress import has_more_to_play, require_open, require_sign_up
from .stored import StoredTournament
from .tournament import MOST_ENTRANTS, Entrant, Format, NewPairing, Out, Pairing, Stage, State, Tournament

_NEVER_ADMITTED = (Out.ASKING, Out.NOT_ASKING, Out.DECLINED)


def join(tournament: Tournament, number: int, *, is_director: bool = False) -> Tournament:
    """Sign up, check in, or come back after withdrawing. What was forfeited meanwhile stays so.

    A newcomer to a closed event only asks to be admitted.
    """
    require_open(tournament)
    known = _known(tournament, number)
    if known and known.out is Out.DROPPED:
        raise Refusal("The director has dropped you from this tournament, and only a director can add you again.")
    if known and known.out is Out.GAVE_UP:
        raise Refusal("You gave up your place in this tournament by ruling on it.")
    if known and known.out is None and tournament.stage is not Stage.CHECK_IN:
        raise Refusal("You are already in this tournament.")
    if known and known.out is None and known.checked_in:
        raise Refusal("You are already checked in.")
    is_new = not known or known.out in _NEVER_ADMITTED
    if tournament.is_signing_up and tournament.closed and is_new and not is_director:
        return _asking(tournament, number)
    if tournament.is_signing_up:
        return _signed_up(tournament, number)
    if not (known and known.seed) and may_be_added(tournament, number):
        raise Refusal("This tournament has already started. Its director can still add you.")
    if not (known and known.seed):
        raise Refusal("This tournament has already started, and has no place left for a latecomer.")
    if not has_more_to_play(tournament, number):
        raise Refusal("You have no matches left in this tournament.")
    if known.has_rejoined:
        raise Refusal("You have come back once already. Only a director can add you again.")
    return tournament.with_entrant(number, known._replace(out=None, has_rejoined=True))


def _asking(tournament: Tournament, number: int) -> Tournament:
    if number in tournament.asking:
        raise Refusal("You have asked already. The director has yet to admit you.")
    known = _known(tournament, number)
    if known and known.out is Out.DECLINED:
        raise Refusal("The director has declined your request. Only a director can add you.")
    if known and known.has_rejoined:
        raise Refusal("You have taken your request back twice. Ask the director to add you.")
    if len(tournament.asking) >= MOST_ENTRANTS[tournament.format]:
        raise Refusal("Too many are already waiting to be admitted. Ask the director to add you.")
    return tournament.with_entrant(number, Entrant(out=Out.ASKING, has_rejoined=known is not None))


def require_asking(tournament: Tournament, number: int) -> None:
    require_open(tournament)
    if number not in tournament.asking:
        raise Refusal("That request has been answered or taken back.")


def decline(tournament: Tournament, number: int) -> Tournament:
    """Refuse a request to be admitted. A director can still add its player."""
    require_asking(tournament, number)
    return tournament.with_out(number, Out.DECLINED)


def may_come_back(tournament: Tournament, number: int | None) -> bool:
    """Whether `join` would take back an entrant who has withdrawn since the start."""
    return number is not None and tournament.is_running and _is_allowed(join, tournament, number)


def may_be_added(tournament: Tournament, number: int) -> bool:
    return _is_allowed(add, tournament, number)


def _is_allowed(act: Callable[[Tournament, int], Tournament], tournament: Tournament, number: int) -> bool:
    try:
        act(tournament, number)
    except Refusal:
        return False
    return True


def leave(tournament: Tournament, number: int) -> Tournament:
    """Withdraw an entrant at their own wish, or their request to be admitted."""
    require_open(tournament)
    if number in tournament.asking:
        return tournament.with_out(number, Out.NOT_ASKING)
    if number not in tournament.active:
        raise Refusal("You are not in this tournament.")
    if tournament.is_running and not has_more_to_play(tournament, number):
        raise Refusal("You have no matches left in this tournament.")
    return tournament.with_out(number, Out.LEFT)


def open_check_in(tournament: Tournament) -> Tournament:
    require_sign_up(tournament)
    return replace(tournament, stage=Stage.CHECK_IN)


def add(tournament: Tournament, number: int) -> Tournament:
    """Enter a player on the director's word. A latecomer is the last seed, and gets nothing for missed rounds."""
    require_open(tournament)
    known = _known(tournament, number)
    if known and known.out is None:
        raise Refusal("That player is already in this tournament.")
    if tournament.is_signing_up:
        return _signed_up(tournament, number)
    if known and known.out is Out.GAVE_UP:
        raise Refusal("That player gave up their place by ruling on this tournament.")
    if known and known.seed:
        if not has_more_to_play(tournament, number):
            raise Refusal("That player has no matches left in this tournament. You could replay their last one.")
        return tournament.with_entrant(number, known._replace(out=None, has_rejoined=True))
    _require_room(tournament, len(tournament.seeded))
    added = tournament.with_entrant(number, Entrant(seed=len(tournament.seeded) + 1))
    if tournament.format is Format.ROUND_ROBIN:
        return round_robin.with_latecomer(added, number, added.seeded)
    if tournament.format is Format.LEAGUE:
        season.require_time_left(tournament)
        return divisions.with_latecomer(added, number)
    if tournament.format is Format.SWISS:
        if not swiss.has_rounds_left(tournament):
            raise Refusal("The last round has been paired, so nobody can be added.")
        return added
    bye = knockout.open_bye(tournament)
    if bye is None:
        raise Refusal("A latecomer needs a first-round bye to fill, and none is left.")
    return added.without(bye, *knockout.dependent_pairings(added, bye)).paired(
        [NewPairing(1, bye.slot, (bye.present[0], number))]
    )


def drop(tournament: Tournament, number: int, by: int | None) -> Tournament:
    """Withdraw an entrant on the director's word. `by` is the director's own number, if they are an entrant."""
    require_open(tournament)
    if number not in tournament.active:
        raise Refusal("That player is not in this tournament.")
    if number == by:
        raise Refusal("To withdraw yourself, press Leave.")
    if tournament.is_running and not has_more_to_play(tournament, number):
        raise Refusal("That player has no matches left in this tournament.")
    return tournament.with_out(number, Out.DROPPED)


def award(tournament: Tournament, number: int, winner: int, by: int | None) -> Tournament:
    """Give a pairing to one of its entrants, in place of any match or result."""
    tournament, pairing = _without_dependents(tournament, number, by)
    if winner not in pairing.entrants:
        raise Refusal("That player is not in that match.")
    if pairing.winner == winner:
        raise Refusal("That player has already won that match.")
    awarded = pairing._replace(state=State.WALKOVER, winner=winner, score=None, cut_short=None, awarded=True)
    return _excused(tournament, winner).with_pairings(awarded)


def replay(tournament: Tournament, number: int, by: int | None) -> Tournament:
    """Have a pairing played again from the start."""
    tournament, pairing = _without_dependents(tournament, number, by)
    if pairing.state is State.WAITING:
        raise Refusal("That match has not begun.")
    season.require_time_left(tournament)
    for entrant in pairing.present:
        tournament = _excused(tournament, entrant)
    return tournament.with_pairings(pairing.reopened())


def end_season(tournament: Tournament, by: int | None) -> Tournament:
    """Stop waiting for withdrawn players. A director may not, who has lost to one of them or has yet to meet one."""
    require_open(tournament)
    if not (away := season.awaited_back(tournament)):
        raise Refusal("This season still has matches to play.")
    if any(by in each.present and each.winner != by and away & {*each.present} for each in tournament.pairings):
        raise _own_place()
    return season.without_unplayed(tournament)


def cancel(tournament: Tournament) -> Tournament:
    """End the tournament with no champion, and take its matches in progress away."""
    require_open(tournament)
    return replace(tournament.with_pairings(*map(Pairing.reopened, tournament.playing)), stage=Stage.CANCELLED)


def _known(tournament: Tournament, number: int) -> Entrant | None:
    return tournament.entrants[number] if number < len(tournament.entrants) else None


def _signed_up(tournament: Tournament, number: int) -> Tournament:
    if number not in tournament.active:
        _require_room(tournament, len(tournament.active))
    known = _known(tournament, number)
    entrant = known if known and known.out not in _NEVER_ADMITTED else Entrant()
    return tournament.with_entrant(number, entrant._replace(out=None, checked_in=tournament.stage is Stage.CHECK_IN))


def _require_room(tournament: Tournament, taken: int) -> None:
    if taken >= MOST_ENTRANTS[tournament.format]:
        raise Refusal("This tournament is full: it takes {most} players.", most=MOST_ENTRANTS[tournament.format])


def _without_dependents(tournament: Tournament, number: int, by: int | None) -> tuple[Tournament, Pairing]:
    """Return the tournament without what followed from a pairing's result, and that pairing.

    Refuses if this director may not change the result.
    """
    require_open(tournament)
    pairing = tournament.pairing(number)
    if pairing is None or len(pairing.present) < 2:
        raise Refusal("That match is no longer part of this tournament.")
    later = knockout.dependent_pairings(tournament, pairing) if tournament.format is Format.KNOCKOUT else []
    if by is not None and any(by in each.entrants for each in (pairing, *later)):
        raise own_match()
    if any(each.state is State.PLAYED for each in later):
        raise Refusal("A later match has been played on that result. Replay the later one first.")
    return tournament.without(*later), pairing


def _excused(tournament: Tournament, entrant: int) -> Tournament:
    """Bring back an entrant who was absent. One who left or was dropped is refused."""
    if tournament.entrants[entrant].out not in (None, Out.ABSENT):
        raise Refusal("A player of that match has withdrawn from the tournament.")
    return tournament.with_out(entrant, None)


class DirectorAction(StrEnum):
    """A kind of thing that a director can do."""

    ADD = "add"
    DROP = "drop"
    EXTEND = "extend"
    AWARD = "award"
    REPLAY = "replay"
    CANCEL = "cancel"
    MOVE = "move"
    DECLINE = "decline"
    END = "end"


class Act(NamedTuple):
    """One thing that a director does, and to whom."""

    kind: DirectorAction
    pairing: int = 0
    """To award or replay. For a move it is the division, which a posted button has no other field for."""
    entrant: int = 0
    """To drop, move or decline, or to award it to."""
    player: str = ""
    """To add."""


def after_act(stored: StoredTournament, director: str, act: Act) -> StoredTournament:
    """Return what an act would make of a tournament, so that a refusal can come before the question."""
    before = tournament = stored.tournament
    by = stored.number_of(director)
    match act.kind:
        case DirectorAction.ADD:
            stored, number = stored.with_player(act.player)
            tournament = add(tournament, number)
            if number == by and before.entrants[number].seed:
                raise _own_place()
        case DirectorAction.DECLINE:
            tournament = decline(tournament, act.entrant)
        case DirectorAction.DROP:
            tournament = drop(tournament, act.entrant, by)
        case DirectorAction.AWARD:
            tournament = award(tournament, act.pairing, act.entrant, by)
        case DirectorAction.REPLAY:
            tournament = replay(tournament, act.pairing, by)
        case DirectorAction.CANCEL:
            tournament = cancel(tournament)
        case DirectorAction.END:
            tournament = end_season(tournament, by)
        case DirectorAction.EXTEND:
            stored = _extended(stored, by)
            tournament = stored.tournament
        case DirectorAction.MOVE:
            require_open(tournament)
            tournament = divisions.move(tournament, act.entrant, act.pairing)
            if act.entrant == by and (before.is_running or act.pairing < before.entrants[act.entrant].earned):
                raise _own_place()
    return replace(stored, tournament=own_place.after_ruling(before, tournament, by), acts=stored.acts + 1)


def _own_place() -> Refusal:
    return Refusal("You cannot decide your own place in a tournament. Ask another admin.")


def own_match() -> Refusal:
    return Refusal("You cannot decide your own match, or one that leads to it. Ask an admin who is not in it.")


def overruled(before: Tournament, after: Tournament) -> list[Pairing]:
    """Return the pairings whose matches an act sets aside. Cancelling leaves every result standing."""
    if after.stage is Stage.CANCELLED:
        return []
    standing = {each.match_id for each in after.pairings if not each.awarded}
    return [each for each in before.pairings if each.match_id and not each.awarded and each.match_id not in standing]


def _extended(stored: StoredTournament, by: int | None) -> StoredTournament:
    """Put off a set start, or a season's end. Matches keep their own deadlines, so for them nothing changes here."""
    progress.require_open(stored.tournament)
    if stored.tournament.is_running and stored.tournament.format is Format.LEAGUE:
        return stored.with_tournament(season.extended(stored.tournament))
    if any(by not in each.present for each in stored.tournament.playing):
        return stored
    if stored.tournament.playing:
        raise own_match()
    if stored.tournament.is_running or stored.schedule is None:
        raise Refusal("There is no set start and no match in progress, so there is nothing to extend.")
    return replace(stored, schedule=stored.schedule._replace(delay=stored.schedule.delay + stored.timing.extension))
