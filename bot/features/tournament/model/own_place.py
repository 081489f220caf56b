"""Nobody rules on their own rivals and keeps their place.

A director or admin who does so is withdrawn for good and placed last. That leaves no act to gain by, and none that a
club's only admin cannot make. Acts are judged by what they change, so a new kind of act needs no check of its own.
"""

from bot.engine import Refusal

from . import season
from .progress import has_more_to_play
from .tournament import Format, Out, Tournament


def after_ruling(before: Tournament, after: Tournament, by: int | None) -> Tournament:
    """Return `after`, without the entrant `by` if their act has changed what their own place rests on."""
    return after.with_out(by, Out.GAVE_UP) if by is not None and _concerns(before, after, by) else after


def is_given_up(before: Tournament, after: Tournament, by: int | None) -> bool:
    """Whether this step is the one in which `by` gives up their place."""
    return by is not None and after.entrants[by].out is Out.GAVE_UP is not before.entrants[by].out


def require_foretold(*, gives_up: int, agreed_to: int) -> None:
    """Refuse an act that would cost its actor more places than its question said."""
    if gives_up > agreed_to:
        raise Refusal("Since that question, this has come to affect a tournament that you play in. Please ask again.")


def _concerns(before: Tournament, after: Tournament, by: int) -> bool:
    # One who has left is judged as if they had not, since they may come back.
    if not (before.is_running and after.is_running and before.entrants[by].seed):
        return False
    if before.format is Format.KNOCKOUT:
        # Whoever comes through a bracket must still be beaten, unless they are taken out of it or are not there.
        changed = [each for each in before.seeded if after.entrants[each].out not in (None, before.entrants[each].out)]
        winners = [each.winner for each in {*after.pairings} - {*before.pairings} if each.winner is not None]
        changed += [each for each in winners if before.entrants[each].out]
        return bool(changed) and has_more_to_play(before, by)
    rivals = _rivals(before, before, by)
    overruled = {entrant for each in {*before.pairings} - {*after.pairings} for entrant in each.present}
    if rivals != _rivals(before, after, by) or not overruled.isdisjoint(rivals):
        return True
    has_matches_left = any(by in each.present for each in season.to_play(before.with_out(by, None)))
    return has_matches_left and before.season.ends_at != after.season.ends_at


def _rivals(before: Tournament, then: Tournament, by: int) -> dict[int, Out | None]:
    """Return those in this entrant's table or division, each with why they are out. A latecomer is not counted."""
    entrants = then.entrants
    return {each: entrants[each].out for each in before.seeded if entrants[each].division == entrants[by].division}
