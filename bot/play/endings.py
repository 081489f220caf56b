"""The ways to end a game or a match before its last checker is off."""

from bot.engine import Conceded, Declined, Offered, Refusal, Resigned

from .club import Actor, Club
from .pace import Due
from .table import Remark, Status, Table
from .turns import at_turn


async def resign(club: Club, actor: Actor, match_id: int, game: int, stake: int, value: int) -> Table:
    """Give up game number `game`: at once at the largest value still possible, else as an offer.

    `stake` is the cube as the button showed it, so that nobody resigns for more than they read.
    """

    def act(table: Table, seat: int) -> Table:
        match = table.match
        if (match.number, match.game.cube.value) != (game, stake) or value not in match.resignations(seat):
            raise Refusal("The game has moved on since that menu. Send /resign again.")
        return table.after((Resigned if value == match.resignations(seat)[-1] else Offered)(seat, value))

    return await at_turn(club, actor, match_id, None, act)


async def answer_offer(club: Club, actor: Actor, match_id: int, turn: int, offerer: int, *, accept: bool) -> Table:
    """A seat offers once a turn, so the turn and the seat name the offer."""

    def act(table: Table, seat: int) -> Table:
        offer = table.match.game.offer
        if offer is None or offer.seat != offerer:
            raise Refusal("That offer is no longer open.")
        if seat == offerer:
            raise Refusal("Your opponent has to answer your offer.")
        return table.after(Resigned(offerer, offer.value) if accept else Declined(seat))

    return await at_turn(club, actor, match_id, turn, act)


async def concede(club: Club, actor: Actor, match_id: int) -> Table:
    return await at_turn(club, actor, match_id, None, lambda table, seat: table.after(Conceded(seat)))


async def claim(club: Club, actor: Actor, match_id: int, turn: int) -> Table:
    """Win the match from an opponent who was warned and whose time is up."""

    def act(table: Table, seat: int) -> Table:
        if seat == table.match.game.to_act:
            raise Refusal("It is your own time that has run out. Play now, before your opponent claims the match.")
        if table.row.due != Due.FORFEIT:
            raise Refusal("Your opponent still has time.")
        return table.after(Conceded(1 - seat, timed_out=True))

    return await at_turn(club, actor, match_id, turn, act)


async def cancel_as_admin(club: Club, actor: Actor, match_id: int) -> Table:
    """End a match of the actor's chat, unrated. The caller has learned that the actor is an admin there."""

    def act(table: Table) -> Table:
        require_cancellable(table, actor)
        return cancelled(club, table, Remark.BY_ADMIN)

    return await club.change(match_id, actor, act)


def require_cancellable(table: Table, actor: Actor) -> None:
    if table.row.chat != actor.chat.key:
        raise Refusal("That match belongs to another chat.")
    if actor.id in table.players:
        raise Refusal("You cannot cancel a match that you play in. Use /resign.")
    if table.row.ended_at is not None:
        raise Refusal("This match is over.")


def cancelled(club: Club, table: Table, why: Remark) -> Table:
    """The table, ended with no result."""
    words = "{}" if table.is_waiting else table.row.words
    return table.changed(status=Status.CANCELLED, remark=why, ended_at=club.clock.now(), words=words)
