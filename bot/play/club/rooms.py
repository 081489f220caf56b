"""A room of its own for a match: a thread, or its players' private chats.

Only the platform can open one, so it is due work, which `bot.delivery.rooms` does.
"""

from dataclasses import replace

from storage import clubs
from storage import views as stored_views

from .. import notices
from ..lobby.seating import begin, drafted
from ..lobby.terms import Terms
from ..matches import views
from ..matches.stored import Origin, Place, StoredMatch
from ..news import Change
from ..people import Chat, Profile
from ..store import Transaction
from ..work import Job

CALL = "call"
"""The kind of notice that calls the players of an arranged match to its room."""
NO_THREAD = "no-thread"


async def arrange(
    tx: Transaction, terms: Terms, chat: Chat, place: Place, players: tuple[Profile, Profile]
) -> StoredMatch:
    """Start a match for two players at someone else's word. It belongs to `chat`, and displaces nothing."""
    draft = drafted(tx, Origin.ARRANGED, place, terms, chat, players[0])
    stored = await begin(tx, await tx.add(draft.with_seat(0, draft.seats[0]._replace(touched=0))), players[1])
    await tx.make_due(_job(stored))
    return stored


async def follow(tx: Transaction, change: Change) -> None:
    """Where a club wants it, an accepted challenge goes to a thread, and its message waits for the result."""
    old, new = change
    is_accepted = old and old.is_waiting and new.is_live and (new.origin, new.place) == (Origin.CHALLENGE, Place.SHARED)
    in_a_thread = tx.actor and (tx.actor.chat.parent or tx.actor.on_web)
    if is_accepted and not in_a_thread and (await clubs.get(tx.session, new.chat.community_key)).threads:
        for view in await views.of_match(tx.session, new.id):
            await views.park(tx, view)
        await tx.make_due(_job(new))


async def move_in(tx: Transaction, match_id: int, rooms: dict[int | None, Chat]) -> None:
    """Give a match its boards: each seat's own, or under None the one that they share.

    Whoever has no room plays in the match's own chat.
    """
    stored = await tx.load(match_id)
    await tx.withdraw(_job(stored))
    shown = await views.of_match(tx.session, match_id)
    if not stored.is_live or all(views.serving(shown, seat) for seat in (0, 1)):
        return
    if thread := rooms.get(None):
        stored = await tx.save(stored, replace(stored, chat=thread))
    elif len(rooms) < 2:
        rooms = rooms | {None: stored.chat}
    for seat, chat in rooms.items():
        if stored.origin is Origin.ARRANGED or chat is thread:
            await tell(tx, CALL, stored, chat, seat)
        view = next((view for view in shown if view.chat == chat.key), None)
        await (views.bring_back(tx, view, stored) if view else views.add(tx, stored, chat, seat))
    if stored.place is Place.SHARED and not thread:
        await tell(tx, NO_THREAD, stored, stored.chat, None)


async def fall_back(tx: Transaction, stored: StoredMatch, seat: int) -> None:
    """Show an arranged match in its group, so that nobody forfeits for want of a private chat."""
    if seat in stored.absent:
        await tell(tx, CALL, stored, stored.chat, None)
    await views.add(tx, stored, stored.chat, None, alert=seat)


async def move_out(tx: Transaction, stored: StoredMatch, home: Chat) -> None:
    """Bring a match whose thread is deleted or locked to the chat that it came from, and call both players there."""
    shown = await views.of_match(tx.session, stored.id)
    for view in shown:
        if view.chat == stored.chat.key:
            await stored_views.remove(tx.session, view.id)
    stored = await tx.save(stored, replace(stored, chat=home))
    await notices.post(tx, CALL, stored.id, replace(home, language=stored.language), detail={"moved": True})
    parked = next((view for view in shown if view.chat == home.key), None)
    await (views.bring_back(tx, parked, stored) if parked else views.add(tx, stored, home, None))


async def tell(tx: Transaction, kind: str, stored: StoredMatch, chat: Chat, seat: int | None) -> None:
    """Post a notice about a match in one of its rooms. In a private one it is for that seat's player."""
    player = stored.players[seat] if chat.private and seat is not None else None
    await notices.post(tx, kind, stored.id, replace(chat, language=stored.language), player=player)


def _job(stored: StoredMatch) -> Job:
    return Job(views.room_work(stored.chat.platform), stored.id)
