"""Deciding which of a match's messages are out of date, and making each a job for `commands.board_sync`."""

import logging

from bot.core.guests import is_guest
from bot.core.jobs import Job
from bot.core.people import Chat, platform_of
from bot.core.restoring import on_restore
from bot.core.store import Store, Transaction
from bot.core.web_address import WebAddress
from bot.engine import Refusal
from bot.features.match.model.stored import EndReason, StoredMatch
from storage import StorageError, matches, presences
from storage.matches import ViewRow

from .saving import Change, get_match, on_match_change

log = logging.getLogger(__name__)

PAUSE_SECONDS = 20
LONGEST_LAG = 120
"""A message follows a match that is being played on web boards when play pauses, and at least this often."""
_TAKEN_UP_SECONDS = 5
_TUNNEL_SECONDS = 15

of_match = matches.views_of


def room_work(platform: str) -> str:
    """Return the kind of job that opens a match's thread or private chats."""
    return f"room:{platform}"


def chat_of(view: ViewRow) -> Chat:
    return Chat.stored(view.chat, view.topic, view.community)


def is_behind(view: ViewRow, stored: StoredMatch) -> bool:
    """Whether its board has to be posted or edited."""
    if view.message is None:
        # A challenge that was closed before it could be posted need never appear, unless a restore has to be explained.
        return stored.has_begun or stored.is_waiting or stored.end_reason is EndReason.RESTORED
    if view.parked:
        return view.shown == 0
    sees_steps = view.seat in (None, stored.match.game.mover)
    return view.shown < (stored.steps_version if sees_steps else stored.public_version)


def serving(shown: list[ViewRow], seat: int) -> list[ViewRow]:
    """Return the views through which this seat can be reached: its own, or else the one that both share."""
    usable = [view for view in shown if not view.stalled and not view.parked]
    return [view for view in usable if view.seat == seat] or [view for view in usable if view.seat is None]


@on_match_change.add(90)
async def redraw_boards(tx: Transaction, change: Change) -> None:
    """Have each view that the change has left behind drawn again."""
    old, new = change
    if old is None or (tx.actor is None and old.computer_is_thinking and new.computer_is_thinking):
        return  # The computer's turn is shown whole.
    for view in await matches.views_of(tx.session, new.id):
        if view.parked and new.has_ended:
            await bring_back(tx, view, new)
        elif view.parked and chat_of(view).is_visited and old.match.score != new.match.score:
            await park(tx, view)  # Such a card follows the score.
        elif view.stalled:
            if tx.actor and tx.actor.chat.key == view.chat and not tx.actor.on_web:
                await request_redraw(tx, view)
        elif change.ends or is_behind(view, new):
            await request_redraw(tx, view, at_leisure=await _can_wait(tx, view, new))


async def _can_wait(tx: Transaction, view: ViewRow, stored: StoredMatch) -> bool:
    """Whether nobody is waiting for this message, because those who play by it are on their web boards."""
    if not stored.is_live or view.message is None:
        return False
    on_web = {each.seat for each in await presences.presences_of(tx.session, stored.id) if not each.uses_buttons}
    return on_web.issuperset((0, 1) if view.seat is None else (view.seat,))


async def request_redraw(tx: Transaction, view: ViewRow, *, at_leisure: bool = False) -> None:
    """Have a view drawn again: at once, or `at_leisure` when play pauses."""
    job = Job(f"view:{platform_of(view.chat)}", view.id)
    if not at_leisure:
        return await tx.make_due(job)
    # Each view has its own moment in every round, so that they do not all fall due together.
    since_own_moment = (tx.uptime + 37 * view.id) % LONGEST_LAG
    wait = min(PAUSE_SECONDS, LONGEST_LAG - since_own_moment)
    # What has just fallen due may not have been taken up yet, and brisk play must not put it off.
    return await tx.make_due(job, tx.uptime + wait, postpone=since_own_moment > _TAKEN_UP_SECONDS)


async def follow_web_address(store: Store, web: WebAddress) -> None:
    """Have the boards drawn again whenever the address in their buttons changes, until cancelled."""

    async def redraw(tx: Transaction) -> None:
        for view in await matches.posted_views(tx.session):
            await request_redraw(tx, view)

    async for address in web.follow():
        # A tunnel is usually back in seconds, and then one edit does for both changes.
        if address is None and await web.changes_within(_TUNNEL_SECONDS):
            continue
        try:
            await store.run(None, redraw)
        except StorageError as error:
            log.warning("boards get the new web address only with their next move: %s", error)


@on_restore.add()
async def redraw_restored_boards(tx: Transaction) -> None:
    for view in await matches.forget_shown(tx.session):
        await request_redraw(tx, view)


async def add(tx: Transaction, stored: StoredMatch, chat: Chat, seat: int | None, alert: int | None = None) -> None:
    """Show the match in a chat: as a seat's own board, or with no seat as one that both share. A guest has none."""
    if seat is not None and is_guest(stored.players[seat]):
        return
    view = ViewRow(0, stored.id, chat.key, chat.topic, chat.community_key, seat, stored.match.number, alert=alert)
    if chat.card:  # In a visited chat it takes over the message that was pressed.
        await _free_card(tx, chat)
    await request_redraw(tx, await matches.add_view(tx.session, view._replace(message=chat.card or None)))


async def _free_card(tx: Transaction, chat: Chat) -> None:
    """Take the pressed card from the match that has ended on it. Refuses if that is still open."""
    await tx.session.lock(chat.key)
    for view in await matches.views_in(tx.session, chat.key):
        if view.message == chat.card:
            if not (await get_match(tx, view.match_id)).has_ended:
                raise Refusal("This message already shows a match.")
            await matches.remove_view(tx.session, view.id)


async def repost(tx: Transaction, view: ViewRow, alert: int | None = None) -> None:
    """Post it again at the bottom of its chat. Unlike an edit, that notifies the seat of `alert`.

    A card is only drawn again.
    """
    if not chat_of(view).is_visited:
        await matches.repost_view(tx.session, view.id, alert)
    await request_redraw(tx, view)


async def post_first_board(tx: Transaction, view: ViewRow) -> None:
    """Post a seat's board in place of its challenge. Even a chat that was closed is tried, to learn if it still is."""
    await matches.change_view(tx.session, view, view._replace(stalled=False, shown=0))
    await repost(tx, view, alert=view.seat)


async def park(tx: Transaction, view: ViewRow) -> None:
    """Have a view say that its match has moved elsewhere, and show no more until the result."""
    await matches.change_view(tx.session, view, view._replace(parked=True, shown=0))
    await request_redraw(tx, view)


async def bring_back(tx: Transaction, view: ViewRow, stored: StoredMatch, alert: int | None = None) -> None:
    """Have a view that was parked or stalled show the present game."""
    await matches.change_view(
        tx.session, view, view._replace(parked=False, stalled=False, game_number=stored.match.number)
    )
    await repost(tx, view, alert)
