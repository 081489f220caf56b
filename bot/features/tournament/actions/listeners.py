"""What wakes a tournament. It then reads for itself what has happened, so nothing here takes its lock."""

import json

from bot.core.jobs import Job
from bot.core.people import Chat, Profile
from bot.core.store import Transaction
from bot.features.account.actions import on_forget
from bot.features.match.actions.rooms import home_chats
from bot.features.match.actions.saving import Change, on_match_change
from bot.features.match.actions.views import room_work
from bot.features.match.model.stored import Origin
from bot.messaging import notices
from storage import notices as stored_notices
from storage import tournaments

MAIN_MESSAGE = "tournament"
"""The kind of its one lasting notice: the sign-up, and then the bracket or standings."""
LOG = "tournament-log"
"""The kind of notice that announces a director's act."""
TOURNAMENT_WORK = "tournament"
TIMEKEEPING_WORK = "timekeeping"
"""Its subject is a match."""


@on_match_change.add(50)
async def follow_match(tx: Transaction, change: Change) -> None:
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
    for poster in await stored_notices.about(tx.session, MAIN_MESSAGE, tournament_id):
        await notices.request_redraw(tx, poster)


@home_chats.add()
async def chat_of_tournament(tx: Transaction, match_id: int) -> Chat | None:
    """None for a match that is no tournament's."""
    row = await tournaments.get_match(tx.session, match_id)
    held = row and await tournaments.get(tx.session, row.tournament_id)
    return Chat.stored(held.chat, held.topic, held.community) if held else None


@on_forget.add(20)
async def forget(tx: Transaction, profile: Profile) -> None:
    """Before the player is erased. Each of their tournaments then finds a nameless entrant, and withdraws them."""
    player = profile.id
    for row in await tournaments.open_of(tx.session, player):
        await wake(tx, row.id)
    for row in await tournaments.directed_by(tx.session, player):
        await _redraw_poster(tx, row.id)
    await _unsign_notices(tx, player)


async def wake(tx: Transaction, tournament_id: int) -> None:
    await tx.make_due(Job(TOURNAMENT_WORK, tournament_id))


async def _unsign_notices(tx: Transaction, player: str) -> None:
    """Take a director's name out of the announcements of their acts that are still to be posted."""
    for notice in await stored_notices.of_kind(tx.session, LOG):
        if (detail := json.loads(notice.detail)).get("director") == player:
            unsigned = json.dumps(detail | {"director": None, "by": ""})
            await stored_notices.change(tx.session, notice, notice._replace(detail=unsigned))
