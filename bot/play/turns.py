"""What a player does at the board. Each names the turn that its button was made for."""

from collections.abc import Callable, Iterable

from bot.engine import Doubled, Illegal, Passed, Phase, Played, Refusal, Rolled, Took, parse_play
from bot.engine.referee import require_turn
from bot.engine.turn import add_step, current_stage, set_steps, undo_step

from .club import Actor, Club
from .table import Table

WHOLE_PLAYS = 6
"""Up to this many distinct plays are offered whole, rather than step by step."""


def seat_at(table: Table, actor: Actor, turn: int | None = None) -> int:
    """The actor's seat at a live match that is still at this turn."""
    seat = table.seat_of(actor.id)
    if table.is_waiting:
        raise Refusal("This match has not begun.")
    if not table.is_live:
        raise Refusal("This match is over.")
    if turn is not None and turn != table.match.turn:
        raise Refusal("That button is from an earlier turn.")
    return seat


async def at_turn(
    club: Club, actor: Actor, match_id: int, turn: int | None, act: Callable[[Table, int], Table]
) -> Table:
    """Change a live match as one of its players."""
    return await club.change(match_id, actor, lambda table: act(table, seat_at(table, actor, turn)))


async def roll(club: Club, actor: Actor, match_id: int, turn: int) -> Table:
    def act(table: Table, seat: int) -> Table:
        return table.after(Rolled(seat, table.next_roll(club.dice)))

    return await at_turn(club, actor, match_id, turn, act)


async def use_cube(club: Club, actor: Actor, match_id: int, turn: int, action: type[Doubled | Took | Passed]) -> Table:
    """Double, take or pass. A turn holds one double at most, so the turn names the offer."""
    return await at_turn(club, actor, match_id, turn, lambda table, seat: table.after(action(seat)))


async def pick(club: Club, actor: Actor, match_id: int, turn: int, source: int) -> Table:
    """Choose the checker, to choose its destination next."""

    def act(table: Table, seat: int) -> Table:
        match = table.match
        require_turn(match, seat, Phase.MOVE)
        if all(step.source != source for step in match.tree.next_steps(match.game.steps)):
            raise Illegal("That checker has no legal move now.")
        return table.showing(match, picked=source)

    return await at_turn(club, actor, match_id, turn, act)


async def step(club: Club, actor: Actor, match_id: int, turn: int, source: int, target: int) -> Table:
    def act(table: Table, seat: int) -> Table:
        return _quickly(table.showing(add_step(table.match, seat, source, target)), actor)

    return await at_turn(club, actor, match_id, turn, act)


async def whole_play(club: Club, actor: Actor, match_id: int, turn: int, steps: Iterable[tuple[int, int]]) -> Table:
    """Put a play in place of the provisional steps."""

    def act(table: Table, seat: int) -> Table:
        match = set_steps(table.match, seat, ())
        for source, target in steps:
            match = add_step(match, seat, source, target)
        return _quickly(table.showing(match), actor)

    return await at_turn(club, actor, match_id, turn, act)


async def undo(club: Club, actor: Actor, match_id: int, turn: int, *, whole: bool) -> Table:
    """Put a chosen checker down, or take back the last step, or the play that was entered whole."""

    def act(table: Table, seat: int) -> Table:
        require_turn(table.match, seat, Phase.MOVE)
        if table.board.picked is not None:
            return table.showing(table.match)
        match = undo_step(table.match, seat)
        return table.showing(set_steps(match, seat, ()) if whole else match)

    return await at_turn(club, actor, match_id, turn, act)


async def done(club: Club, actor: Actor, match_id: int, turn: int) -> Table:
    return await at_turn(
        club, actor, match_id, turn, lambda table, seat: table.after(Played(seat, table.match.game.steps))
    )


async def typed_play(club: Club, actor: Actor, match_id: int, turn: int, text: str) -> Table:
    """A whole play in notation, which ends the turn."""

    def act(table: Table, seat: int) -> Table:
        require_turn(table.match, seat, Phase.MOVE)
        return table.after(Played(seat, parse_play(table.match.tree, text).steps))

    return await at_turn(club, actor, match_id, turn, act)


def _quickly(table: Table, actor: Actor) -> Table:
    game = table.match.game
    if actor.profile.quick_play and table.match.tree.is_complete(current_stage(table.match)):
        return table.after(Played(game.mover, game.steps))
    return table
