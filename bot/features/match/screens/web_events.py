"""A match's latest events, as things for a page to act out."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace

from bot.engine import Beavered, Dice, Doubled, Event, Match, Opened, Played, Rolled, Took
from bot.features.match.model.snapshot import Happening, Snapshot

from . import web_parts
from .recap import forced_rule, happening_line
from .web_parts import Json, Viewer, words


def happenings(viewer: Viewer, events: Sequence[Event], earlier: Mapping[int, Snapshot]) -> list[Json]:
    """The match's last events. `earlier` has the last state of each game that ended among them."""
    return [*_backward(viewer, events, earlier)][::-1]


def recalled(viewer: Viewer, events: Sequence[Event], earlier: Mapping[int, Snapshot], owed: bool) -> list[Json]:
    """The same events in words alone, for a page that has missed too much to act out.

    The last game's result is still acted out if it is `owed`, which is to say unacknowledged.
    """
    told = happenings(viewer, events, earlier)
    result = _ended(viewer, earlier[viewer.shown_game.snapshot.match.number - 1]) if owed else None
    if result and result not in told:
        told.insert(0, result)
    return [each if each == result else {"kind": "said", "words": each["words"]} for each in told if each["words"]]


def _backward(viewer: Viewer, events: Sequence[Event], earlier: Mapping[int, Snapshot]) -> Iterator[Json]:
    """Yield the happenings last first, since only the state after the events is at hand."""
    snapshot = viewer.shown_game.snapshot
    stake, plays = snapshot.match.game.cube.value, _plays(snapshot)
    for index, event in reversed([*enumerate(events)]):
        happening = (
            plays.pop() if plays and isinstance(event, Played) else Happening(event, _roll_before(events, index))
        )
        line = happening_line(happening, viewer.names, viewer.t)
        yield {"words": words(line), **_acted(viewer, snapshot.match, happening, stake)}
        stake >>= isinstance(event, Took | Beavered)
        # A tied opening and its second throw are always stored, and so told, together.
        begins_game = isinstance(event, Opened) and not (index and isinstance(events[index - 1], Opened))
        if begins_game and (before := earlier.get(snapshot.match.number - 1)):
            snapshot, stake, plays = before, before.match.game.cube.value, _plays(before)
            yield _ended(viewer, before)


def _plays(snapshot: Snapshot) -> list[Happening]:
    return [happening for happening in snapshot.recap if isinstance(happening.event, Played)]


def _roll_before(events: Sequence[Event], index: int) -> Dice | None:
    """The dice last thrown before this event, for a play that is older than the snapshot's recap."""
    return next((event.dice for event in reversed(events[:index]) if isinstance(event, Rolled | Opened)), None)


def _acted(viewer: Viewer, match: Match, happening: Happening, stake: int) -> Json:
    """Return what the page needs to act an event out."""
    variant, (event, roll, forced_from) = match.variant, happening
    match event:
        case Opened((first, second)):
            plays_them = variant.plays_opening_dice and first != second
            return {
                "kind": "opened",
                "dice": event.dice,
                "sides": web_parts.sides(variant.start, 0),
                "cube": {"value": 1, "owner": None, "offeredTo": None} if match.cube_in_play else None,
                "uses": web_parts.dice(variant, int(second > first), event.dice if plays_them else None),
            }
        case Rolled(seat):
            return {"kind": "rolled", "seat": seat, "uses": web_parts.dice(variant, seat, event.dice)}
        case Played(seat, steps):
            rule = forced_rule(variant, forced_from, roll) if forced_from and roll else None
            told = viewer.t(rule) if rule else ""
            return {"kind": "played", "seat": seat, "steps": web_parts.steps(variant, steps), "rule": told}
        case Doubled(seat) | Beavered(seat):
            return {"kind": "cube", "seat": seat, "cube": {"value": 2 * stake, "owner": None, "offeredTo": 1 - seat}}
        case Took(seat):
            # A beaver's taker does not get the cube.
            owner = match.game.cube.owner if stake == match.game.cube.value else seat
            return {"kind": "cube", "seat": seat, "cube": {"value": stake, "owner": owner, "offeredTo": None}}
    return {"kind": "said"}


def _ended(viewer: Viewer, snapshot: Snapshot) -> Json:
    match = snapshot.match
    result = web_parts.result(viewer, replace(viewer.shown_game, snapshot=snapshot))
    assert result
    return {
        "kind": "ended",
        "words": result["lines"][0],
        "game": match.number,
        "sides": web_parts.sides(match.game.position, match.game.mover),
        "cube": web_parts.cube(match),
        "result": result,
    }
