"""Keeping a view's message up with its match. What is still to be sent follows from the database alone."""

import logging
from collections.abc import Awaitable, Callable
from contextlib import suppress
from functools import partial
from typing import NamedTuple

from cachetools import LRUCache

from bot.core.people import Chat
from bot.core.store import Store
from bot.engine import Match, Opened, Phase, Refusal
from bot.engine.referee import current_stage
from bot.features.match.actions import deadlines, kept_boards, pictures, queries
from bot.features.match.actions.saving import NoSuchMatch, get_match
from bot.features.match.actions.turns import WHOLE_PLAYS
from bot.features.match.actions.views import chat_of, is_behind
from bot.features.match.model.stored import StoredMatch
from bot.features.match.screens.scenes import ShownGame, plate_names
from bot.messaging.appearance import appearance_in
from bot.messaging.chat_queue import Outcome, Priority
from bot.messaging.chats import close_chat
from bot.messaging.platform import ChatClosed, MessageFrozen, MessageGone, PictureRefused, Platforms
from bot.messaging.screen import Screen
from bot.messaging.sync import Sending
from storage import matches
from storage.matches import ViewRow

log = logging.getLogger(__name__)

_REMEMBERED = 4096


class _Offered(NamedTuple):
    """The steps that a message has buttons for, as long as it shows this version."""

    shown: int
    steps: frozenset[tuple[int, int]]
    has_whole_play: bool
    """Whether it shows a finished play, so that its Done is good for no other."""


class Views:
    """Implements `sync.Messages` for boards."""

    def __init__(self, store: Store, platforms: Platforms, draw: Callable[[ShownGame], Awaitable[Screen]]) -> None:
        self._store = store
        self._db = store.reader
        self._platforms = platforms
        self._draw = draw
        self._offered: LRUCache[int, _Offered] = LRUCache(_REMEMBERED)
        self._web_addresses: LRUCache[int, str | None] = LRUCache(_REMEMBERED)

    async def chat_of(self, subject: int) -> Chat | None:
        view = await matches.get_view(self._db, subject)
        return chat_of(view) if view else None

    async def priority_of(self, subject: int, *, short: bool) -> Priority:
        """Where requests are short, let a turn's steps wait if the buttons in the chat can finish it."""
        offered = self._offered.get(subject)
        view = await matches.get_view(self._db, subject) if short and offered else None
        if view and offered and view.message and view.shown == offered.shown:
            with suppress(Refusal):
                if _can_go_on(await get_match(self._store, view.match_id), offered):
                    return Priority.PICTURE
        return Priority.BOARD

    async def send_next(self, subject: int, sending: Sending) -> Outcome:
        view = await matches.get_view(self._db, subject)
        if view is None or (view.stalled and not sending.answer):
            return Outcome.NOTHING
        if view.stalled and sending.answer:
            sending.answer.refused = not chat_of(view).is_visited
            view = await _record(sending, view, view._replace(stalled=False))
        try:
            return await self._next_request(view, await get_match(self._store, view.match_id), sending)
        except NoSuchMatch:
            return Outcome.NOTHING
        except MessageGone as gone:
            stale = view.message if isinstance(gone, MessageFrozen) else view.stale_message
            await _record(sending, view, view._replace(message=None, stale_message=stale, stalled=view.message is None))
            return Outcome.MORE
        except PictureRefused as refused:
            log.warning("a card's picture was not fetched from NARDBOT_WEB_URL, so it shows the score: %s", refused)
            await _record(sending, view, view._replace(parked=True, shown=0))
            return Outcome.MORE
        except ChatClosed as closed:
            if chat_of(view).is_visited:
                await _record(sending, view, view._replace(stalled=True))
                return Outcome.SENT
            log.info("a chat refuses the bot, so match %d waits there: %s", view.match_id, closed)
            await close_chat(self._store, chat_of(view))
            if sending.answer:
                sending.answer.refused = True
            return Outcome.SENT

    async def _next_request(self, view: ViewRow, stored: StoredMatch, sending: Sending) -> Outcome:
        """Send the board, and retire an older copy in the same turn, since deleting counts against no rate limit."""
        sent = Outcome.NOTHING
        is_card = chat_of(view).is_visited
        if is_card and view.game_number < stored.match.number:
            view = await _record(sending, view, view._replace(game_number=stored.match.number))
        if is_behind(view, stored) or self._has_old_address(view, stored):
            view, sent = await self._show(view, stored, sending), Outcome.SENT
        if view.stale_message:
            view = await self._retire(view, sending)
        if not view.parked and view.game_number < stored.match.number:
            # The finished game's message stays as its record, and the next game gets its own.
            await _record(sending, view, view._replace(game_number=view.game_number + 1, message=None, shown=0))
            return Outcome.MORE
        if stored.has_ended and is_card and (stored.players[0] and (stored.players[1] or stored.level)):
            await _record(sending, view, view._replace(stalled=True))  # A rematch takes the message over.
        elif stored.has_ended and await queries.is_settled(self._store, stored):
            await sending.records.store(lambda session: kept_boards.end_view(session, view, stored))
        return sent

    def _has_old_address(self, view: ViewRow, stored: StoredMatch) -> bool:
        """Whether its Open board may lead to an earlier tunnel, as any may after a restart."""
        web = self._platforms.web
        is_shown = stored.is_live and view.message is not None and not view.parked
        return not web.is_lasting and is_shown and self._web_addresses.get(view.id, "") != web.current

    async def _show(self, view: ViewRow, stored: StoredMatch, sending: Sending) -> ViewRow:
        """Post or edit the board. The time for its turn starts once it has got through."""
        chat, new = chat_of(view), view._replace(shown=stored.version)
        web_address = self._platforms.web.current
        screen = await self._draw(await gather_game(self._store, self._platforms, view, stored, short=sending.short))
        if view.message is None:
            new = new._replace(message=await sending.sender.post(chat, screen), alert=None)
        else:
            await sending.sender.edit(chat, view.message, screen)
        self._web_addresses[view.id] = web_address
        await _record(sending, view, new)
        if self._platforms[chat.platform].rate_limit(chat):
            steps = frozenset(button.step for row in screen.rows for button in row if button.step)
            self._offered[view.id] = _Offered(new.shown, steps, _is_complete(stored.match))
        turn_is_out = view.game_number == stored.match.number and not view.parked
        if turn_is_out and stored.due and view.shown < stored.due.version:
            await deadlines.board_delivered(self._store, stored, view.seat)
        return new

    async def _retire(self, view: ViewRow, sending: Sending) -> ViewRow:
        chat, new = chat_of(view), view._replace(stale_message=None)
        with suppress(MessageGone, ChatClosed):
            await self._platforms[chat.platform].retire(chat, view.stale_message or "")
        # Meanwhile the board may have been asked for again, which makes its successor the stale one.
        sending.records.add(lambda session: matches.change_view(session, view, new, "stale_message"))
        return new


async def gather_game(
    store: Store, platforms: Platforms, view: ViewRow, stored: StoredMatch, *, short: bool
) -> ShownGame:
    """Gather all that the board's screen is drawn from."""
    chat, snapshot = chat_of(view), stored.snapshot
    if view.game_number < stored.match.number and not view.parked:
        snapshot = (await queries.games_of(store.reader, stored))[view.game_number - 1]
    is_new_game = stored.match.number > 1 and any(isinstance(each.event, Opened) for each in snapshot.recap)
    previous = (await queries.games_of(store.reader, stored))[-2].match if chat.is_visited and is_new_game else None
    platform, owner = platforms[chat.platform], stored.players[view.seat or 0] or stored.invited
    appearance = await appearance_in(store, chat, owner, stored.language)
    is_result = stored.has_ended and snapshot is stored.snapshot
    lost, _ = await deadlines.clock_outage(store, stored) if stored.clock else (0, False)
    return ShownGame(
        stored,
        snapshot,
        chat,
        appearance,
        view.seat,
        alert=view.alert if view.message is None else None,
        parked=bool(view.parked) or not platforms.shows_pictures(chat),
        results=await queries.results_of(store, stored.id, snapshot.match),
        most_rows=platform.most_rows,
        has_board_beside=platform.has_board_beside,
        rationed=platforms.is_rationed(chat),
        whole_turn=short,
        plates=await plate_names(store, stored, appearance.t),
        notes=await queries.notes_of(store, stored, appearance.t) if is_result else (),
        previous=previous,
        picture_name=pictures.name_of(store, view, stored) if chat.is_visited else None,
        clock_time=store.uptime.running() - lost,
    )


def _is_complete(match: Match) -> bool:
    return match.game.phase is Phase.MOVE and match.tree.is_complete(current_stage(match))


def _can_go_on(stored: StoredMatch, offered: _Offered) -> bool:
    """Whether the buttons that the chat already shows are enough for the mover's next step."""
    match = stored.match
    if (
        offered.shown < stored.public_version
        or offered.has_whole_play
        or match.game.phase is not Phase.MOVE
        or stored.snapshot.picked is not None
    ):
        return False
    steps = {step[:2] for step in match.tree.next_steps(match.game.steps)}
    return len(match.tree.plays) <= WHOLE_PLAYS or steps <= offered.steps


async def _record(sending: Sending, old: ViewRow, new: ViewRow) -> ViewRow:
    """Record a change to a view: at once, unless only the version that it shows has changed."""
    write = partial(matches.change_view, old=old, new=new)
    if new._replace(shown=old.shown) == old:
        sending.records.add(write)
    else:
        await sending.records.store(write)
    return new
