"""Nobody settles their own match by ruling on its other player, and keeps their place.

A director or admin who does so is withdrawn for good and placed last. So nobody escapes a loss that way, and a club's
only admin can still remove anyone. Acts are judged by what they change, so a new kind needs no check of its own.
"""

from . import knockout
from .progress import has_more_to_play
from .round_robin import struck
from .tournament import Format, Out, Tournament


def after_ruling(before: Tournament, after: Tournament, by: int | None) -> Tournament:
    """Return `after`, without the entrant `by` if their act has settled or erased a match of their own."""
    return after.with_out(by, Out.GAVE_UP) if by is not None and _concerns(before, after, by) else after


def is_given_up(before: Tournament, after: Tournament, by: int | None) -> bool:
    """Whether this step is the one in which `by` gives up their place."""
    return by is not None and after.entrants[by].out is Out.GAVE_UP is not before.entrants[by].out


def _concerns(before: Tournament, after: Tournament, by: int) -> bool:
    # One who has left is judged as if they had not, since they may come back.
    if not (before.is_running and after.is_running and before.entrants[by].seed):
        return False
    own = [(each, other) for each in before.pairings_of(by) if (other := each.opponent_of(by)) is not None]
    return (
        any(_is_removed(before, after, other) for each, other in own if not each.is_settled)
        or any(_is_nearer_struck(before, after, other) for each, other in own if each.winner == other)
        or (before.format is Format.KNOCKOUT and has_more_to_play(before, by) and _clears_the_way(before, after, by))
    )


def _is_removed(before: Tournament, after: Tournament, entrant: int) -> bool:
    """Whether the act withdraws an entrant, or moves them to another division."""
    old, new = before.entrants[entrant], after.entrants[entrant]
    return new.out not in (None, old.out) or new.division != old.division


def _is_nearer_struck(before: Tournament, after: Tournament, entrant: int) -> bool:
    """Whether the act takes an entrant's results out of the table, or keeps them out, or lets a ban do so."""
    if entrant in struck(after):
        return _is_removed(before, after, entrant) or entrant not in struck(before)
    return entrant in struck(after.with_out(entrant, Out.LEFT)) - struck(before.with_out(entrant, Out.LEFT))


def _clears_the_way(before: Tournament, after: Tournament, by: int) -> bool:
    """Whether the act puts a no-show through a bracket, or withdraws someone who waits on the way of `by`."""
    winners = (each.winner for each in {*after.pairings} - {*before.pairings} if each.winner is not None)
    removed = (each for each in before.seeded if _is_removed(before, after, each))
    return any(before.entrants[each].out for each in winners) or any(
        knockout.waits_on_the_way(before, each, by) for each in removed
    )
