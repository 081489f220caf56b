"""Where a match is shown: finding a player's match from a chat, and moving its boards about."""

from collections.abc import Mapping

from bot.engine import Refusal
from storage import Session, chats, matches, standings, views
from storage.views import ViewRow

from .club import Actor, Club, readable
from .endings import cancelled
from .pace import Due, first_reminder
from .people import Chat
from .table import Kind, Remark, Table
from .turns import seat_at


async def tables_here(club: Club, player: str, chat: Chat) -> list[Table]:
    """The player's open matches that a command here can mean, the likeliest first.

    In a group these are that chat's. In private they are all: live ones first, then those shown here, then by touch.
    """
    tables = await club.open_tables(player)
    if not chat.private:
        return [table for table in tables if (table.row.chat, table.row.topic) == (chat.key, chat.topic)]
    shown = {view.match_id for view in await views.in_chat(club.db.reader, chat.key)}
    return sorted(tables, key=lambda table: (table.is_waiting, table.id not in shown))


async def live_table(club: Club, actor: Actor) -> Table:
    """The match that a command such as /move means."""
    tables = await tables_here(club, actor.id, actor.chat)
    if not tables or not tables[0].is_live:
        raise Refusal("You have no match in progress here. Start one with /play.")
    return tables[0]


async def last_finished(club: Club, actor: Actor) -> Table:
    """In a group, only that community's matches count, so that it never sees another's members."""
    row = await matches.last_finished(club.db.reader, actor.id, actor.chat.community_key or None)
    if row is None:
        raise Refusal("You have no finished match here yet. Start one with /play.")
    return Table.read(row)


async def show_here(club: Club, actor: Actor, match_id: int) -> Table:
    """Post the actor's board at the bottom of this chat, and make it the match that their commands mean."""

    def act(table: Table) -> Table:
        table.seat_of(actor.id)
        if table.row.ended_at is not None:
            raise Refusal("This match is over.")
        if not actor.chat.private and table.row.chat != actor.chat.key:
            raise Refusal("That match belongs to another chat.")
        return table.changed()

    async def also(session: Session, table: Table) -> None:
        await _bring_up(session, table, actor.chat, table.seat_of(actor.id))

    return await club.change(match_id, actor, act, also)


async def has_private_view(club: Club, table: Table, seat: int) -> bool:
    return any(view.seat == seat and not view.stalled for view in await views.of_match(club.db.reader, table.id))


async def move_to_private(club: Club, actor: Actor, match_id: int, private: Mapping[int, Chat]) -> Table:
    """Give these seats boards in their private chats. Once both have one, the group's board waits for the result."""

    def act(table: Table) -> Table:
        seat_at(table, actor)
        moved = table.changed(kind=Kind.MOVED)
        if table.row.due == Due.REMIND and table.row.due_at is not None:
            return moved.changed(due_at=table.row.due_at - first_reminder(table) + first_reminder(moved))
        return moved

    async def also(session: Session, table: Table) -> None:
        for seat, chat in private.items():
            await _bring_up(session, table, chat, seat)
        shown = await views.of_match(session, table.id)
        if {view.seat for view in shown if not view.stalled} >= {0, 1}:
            for view in shown:
                if view.seat is None:
                    await views.change(session, view, view._replace(parked=True, shown=0))

    return await club.change(match_id, actor, act, also)


async def close_chat(club: Club, chat: Chat) -> list[ViewRow]:
    """Stop sending to a chat that refuses the bot, and return its views. A match that moved there goes back."""
    async with club.db.transaction() as session:
        closed = [view for view in await views.in_chat(session, chat.key) if not view.stalled]
        await views.stall_chat(session, chat.key)
        for view in closed if chat.private else ():
            for table in readable(filter(None, [await matches.get(session, view.match_id)])):
                await _lose_touch(club, session, table, view.seat)
    for view in closed:
        club.on_change(view.match_id)
    return closed


async def move_chat(club: Club, old: str, new: str) -> None:
    """Follow a group to its new key, with its matches, settings and ratings. Doing it twice is harmless."""
    async with club.db.transaction() as session:
        moved = await views.in_chat(session, old)
        await chats.move(session, old, new)
        await standings.move_community(session, old, new)
    for view in moved:
        club.on_change(view.match_id)


async def _lose_touch(club: Club, session: Session, table: Table, seat: int | None) -> None:
    if table.is_waiting and table.row.kind == Kind.QUEUE:
        # Nobody should be paired with a player who will never see the board.
        await club.store(session, table, cancelled(club, table, Remark.WITHDRAWN))
    for view in await views.of_match(session, table.id):
        if view.parked:
            await views.change(session, view, view._replace(parked=False, game=table.match.number))
            await views.repost(session, view.id, alert=seat)


async def _bring_up(session: Session, table: Table, chat: Chat, seat: int) -> None:
    number = table.match.number
    for view in await views.of_match(session, table.id):
        if view.chat == chat.key:
            game = number if view.parked or view.stalled else view.game
            await views.change(session, view, view._replace(parked=False, stalled=False, game=game))
            await views.repost(session, view.id)
            return
    await views.add(session, ViewRow(0, table.id, chat.key, chat.topic, chat.community_key, seat, number))
