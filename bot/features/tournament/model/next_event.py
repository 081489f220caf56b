"""What one event hands on to the next: a league's promotions and relegations, and whom a closed event has admitted."""

from collections.abc import Collection
from dataclasses import replace
from itertools import pairwise

from .standings import division_tables
from .stored import StoredTournament
from .tournament import MOST_ENTRANTS, Entrant, Format, Out, Tournament

_TWO_CHANGE_FROM = 6
"""Two go up and two down between divisions that both have this many players, and otherwise one."""
_WELCOME = (None, Out.LEFT, Out.ABSENT, Out.GAVE_UP)


def moves(tournament: Tournament) -> dict[int, int]:
    """Return the new division of each player who goes up or down. Nobody goes up with no points, or withdrawn."""
    moved: dict[int, int] = {}
    active = tournament.active
    for upper, lower in pairwise(division_tables(tournament)):
        places = 2 if min(len(upper), len(lower)) >= _TWO_CHANGE_FROM else 1
        rising = [each for each in lower[:places] if each.points and each.entrant in active]
        moved |= {each.entrant: each.division - 1 for each in rising}
        moved |= {each.entrant: each.division + 1 for each in upper[len(upper) - len(rising) :]}
    return moved


def after_season(new: StoredTournament, last: StoredTournament, banned: Collection[str]) -> StoredTournament:
    """Return a league's sign-up with the last season's players, each in the division that they have earned.

    Whoever withdrew or earned no point has a place kept, but must join again.
    """
    moved = moves(last.tournament)
    placings = [placing for table in division_tables(last.tournament) for placing in table]
    for place, placing in enumerate(placings, 1):
        player, out = last.players[placing.entrant], last.tournament.entrants[placing.entrant].out
        if player is None or player in banned or out not in _WELCOME:
            continue
        is_entered = out is None and placing.points and len(new.tournament.active) < MOST_ENTRANTS[Format.LEAGUE]
        new, number = _with_entrant(new, player, Entrant(out=None if is_entered else Out.LEFT))
        earned = moved.get(placing.entrant, placing.division)
        entrant = new.tournament.entrants[number]._replace(earned=earned, last_place=place)
        new = new.with_tournament(new.tournament.with_entrant(number, entrant))
    season = new.tournament.season._replace(number=last.tournament.season.number + 1)
    return new.with_tournament(replace(new.tournament, last_season=last.id, season=season))


def as_first_season(tournament: Tournament) -> Tournament:
    """Return a sign-up without the places earned in any last season. Its players stay."""
    entrants = tuple(each._replace(earned=0, last_place=0) for each in tournament.entrants)
    return replace(tournament, entrants=entrants, season=tournament.season._replace(number=1))


def with_admitted(new: StoredTournament, last: StoredTournament) -> StoredTournament:
    """Return next week's sign-up, which anyone may join whom this week's had admitted."""
    for player, entrant in zip(last.players, last.tournament.entrants, strict=True):
        if player and last.tournament.closed and entrant.out in _WELCOME:
            new, _ = _with_entrant(new, player, Entrant(out=Out.LEFT))
    return new


def _with_entrant(stored: StoredTournament, player: str, entrant: Entrant) -> tuple[StoredTournament, int]:
    """Return it with this player as this entrant, unless it knows them already, and their number."""
    known = player in stored.players
    stored, number = stored.with_player(player)
    return stored if known else stored.with_tournament(stored.tournament.with_entrant(number, entrant)), number
