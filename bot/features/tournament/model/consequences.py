"""What an act does to a tournament's matches, results and end, for comparing a confirmation with its question."""

from typing import NamedTuple

from bot.core.consequences import digest, require_as_shown

from . import own_place, progress, round_robin, season
from .changes import Act, DirectorAction, after_act
from .stored import StoredTournament
from .tournament import Stage, State, Tournament


class Consequences(NamedTuple):
    """All that can change between a question and its answer. A result elsewhere in the event changes none of it."""

    is_running: bool
    undone: list[tuple[int, State, int | None]]
    """Each pairing that is stopped, settled or set aside, as it stands: its number, state and match."""
    stops_others: bool
    """Whether cancelling stops the matches of others. They come and go, and its question names none."""
    struck: list[int]
    awaited_back: list[int]
    ends: bool
    champion: int | None
    gives_up: bool
    skips_own: bool = False
    """Whether an extension leaves out a match of the actor's."""

    def require_agreed(self, shown: str | None, *more: object) -> None:
        """Refuse unless these, and any `more` facts, are what was shown.

        A button with no digest serves only for what touches no match or result, ends nothing and costs no place.
        """
        is_grave = self.ends or self.gives_up or self.undone or self.stops_others or self.struck
        if shown is not None or is_grave:
            require_as_shown(shown or "", digest(self, *more))


def consequences_of_act(stored: StoredTournament, director: str, act: Act) -> Consequences:
    """Return what a director's act would do, or refuse one that cannot be done."""
    before, by = stored.tournament, stored.number_of(director)
    skips_own = act.kind is DirectorAction.EXTEND and any(by in each.present for each in before.playing)
    return consequences_of(before, after_act(stored, director, act).tournament, by)._replace(skips_own=skips_own)


def consequences_of(before: Tournament, after: Tournament, by: int | None) -> Consequences:
    """Return what the step from `before` to `after` does. `by` is the actor's number, if they are an entrant."""
    kept, active = {*after.pairings}, {*after.active}
    undone = [
        each
        for each in before.pairings
        if each not in kept or (each.state is State.PLAYING and not active.issuperset(each.present))
    ]
    is_cancelled, ends = after.stage is Stage.CANCELLED, progress.ends_at_once(after)
    return Consequences(
        is_running=before.is_running,
        undone=[(each.number, each.state, each.match_id) for each in undone if by in each.present or not is_cancelled],
        stops_others=is_cancelled and any(by not in each.present for each in undone),
        struck=sorted(round_robin.struck(after) ^ round_robin.struck(before)),
        awaited_back=sorted(season.awaited_back(before)),
        ends=ends,
        champion=progress.advanced(after).champion if ends else None,
        gives_up=own_place.is_given_up(before, after, by),
    )
