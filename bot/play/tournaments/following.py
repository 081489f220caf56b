"""What wakes a tournament. It then reads for itself what has happened, so nothing here takes its lock."""

from storage import notices as stored_notices
from storage import tournaments

from .. import notices
from ..matches.stored import Origin
from ..matches.views import room_work
from ..news import Change
from ..people import Chat
from ..store import Transaction
from ..work import Job

POSTER = "tournament"
"""The kind of its one lasting notice: the sign-up, and then the bracket or standings."""
LOG = "tournament-log"
"""The kind of notice that announces a director's act."""
TOURNAMENT_WORK = "tournament"
TIMEKEEPING_WORK = "timekeeping"
"""Its subject is a match."""


async def follow(tx: Transaction, change: Change) -> None:
    old, new = change
    if new.origin is not Origin.ARRANGED or not (change.ends or (old and old.chat != new.chat)):
        return
    row = await tournaments.get_match(tx.session, new.id)
    if row and change.ends:
        await tx.withdraw(Job(TIMEKEEPING_WORK, row.id))
        await wake(tx, row.tournament_id)
    elif row:
        await _link_threads(tx, row.tournament_id, new.chat.platform)


async def _link_threads(tx: Transaction, tournament_id: int, platform: str) -> None:
    """The poster is drawn again once for all the threads that are being opened together."""
    await tx.session.lock(f"threads:{tournament_id}")
    if not await tournaments.matches_with_work(tx.session, tournament_id, room_work(platform)):
        await _redraw_poster(tx, tournament_id)


async def _redraw_poster(tx: Transaction, tournament_id: int) -> None:
    for poster in await stored_notices.about(tx.session, POSTER, tournament_id):
        await notices.mark_late(tx, poster)


async def chat_of_tournament(tx: Transaction, match_id: int) -> Chat | None:
    """None for a match that is no tournament's."""
    row = await tournaments.get_match(tx.session, match_id)
    held = row and await tournaments.get(tx.session, row.tournament_id)
    return Chat.stored(held.chat, held.topic, held.community) if held else None


async def forget(tx: Transaction, player: str) -> None:
    """Before the player is erased. Each of their tournaments then finds a nameless entrant, and withdraws them."""
    for row in await tournaments.open_of(tx.session, player):
        await wake(tx, row.id)
    for row in await tournaments.directed_by(tx.session, player):
        await _redraw_poster(tx, row.id)


async def wake(tx: Transaction, tournament_id: int) -> None:
    await tx.make_due(Job(TOURNAMENT_WORK, tournament_id))
