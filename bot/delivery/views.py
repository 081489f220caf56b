"""Keeping a view's message up with its match. What is still to be sent follows from the database alone."""

import logging
from collections.abc import Awaitable, Callable
from contextlib import suppress

from bot.play import chats
from bot.play.matches import deadlines, finding
from bot.play.matches.stored import StoredMatch
from bot.play.matches.views import chat_of, is_behind
from bot.play.people import Chat
from bot.play.store import NoSuchMatch, Store
from bot.presentation.looks import look_in
from bot.presentation.screen import Screen
from bot.presentation.viewing import Viewing
from storage import results, views
from storage.views import ViewRow

from .courier import Sending
from .outbox import Outcome
from .ports import ChatClosed, MessageGone, Platforms

log = logging.getLogger(__name__)


class Views:
    """Meets `courier.Messages`."""

    def __init__(self, store: Store, platforms: Platforms, draw: Callable[[Viewing], Awaitable[Screen]]) -> None:
        self._store = store
        self._db = store.db.reader
        self._platforms = platforms
        self._draw = draw

    async def chat_of(self, subject: int) -> Chat | None:
        view = await views.get(self._db, subject)
        return chat_of(view) if view else None

    async def send_next(self, subject: int, sending: Sending) -> Outcome:
        view = await views.get(self._db, subject)
        if view is None or (view.stalled and not sending.answer):
            return Outcome.NOTHING
        if view.stalled and sending.answer:
            sending.answer.refused = True
            view = await _record(sending, view, view._replace(stalled=False))
        try:
            return await self._next_request(view, await self._store.load(view.match_id), sending)
        except NoSuchMatch:
            return Outcome.NOTHING
        except MessageGone:
            await _record(sending, view, view._replace(message=None, stalled=view.message is None))
            return Outcome.MORE
        except ChatClosed as closed:
            log.info("a chat refuses the bot, so match %d waits there: %s", view.match_id, closed)
            await chats.close_chat(self._store, chat_of(view))
            if sending.answer:
                sending.answer.refused = True
            return Outcome.SENT

    async def _next_request(self, view: ViewRow, stored: StoredMatch, sending: Sending) -> Outcome:
        """Its board first, and then the retiring of an older copy."""
        chat, new, turn_is_out = chat_of(view), view, False
        if is_behind(view, stored):
            screen = await self._draw(await self._viewing(view, stored))
            if view.message is None:
                new = view._replace(message=await sending.sender.post(chat, screen), alert=None)
            else:
                await sending.sender.edit(chat, view.message, screen)
            new = new._replace(shown=stored.version)
            turn_is_out = view.game_number == stored.match.number and not view.parked
        elif view.stale_message:
            with suppress(MessageGone, ChatClosed):
                await self._platforms[chat.platform].retire(chat, view.stale_message)
            new = view._replace(stale_message=None)
        sent = Outcome.NOTHING if new is view else Outcome.SENT

        if new.stale_message is None and not new.parked and new.game_number < stored.match.number:
            # The finished game's message stays as its record, and the next game gets its own.
            new = new._replace(game_number=new.game_number + 1, message=None, shown=0)
        elif new.stale_message is None and stored.has_ended:
            await sending.record(lambda session: views.remove(session, view.id), True)
            return sent
        if new is not view:
            await _record(sending, view, new)
        if turn_is_out and stored.due and view.shown < stored.due.version:
            await deadlines.got_out(self._store, stored, view.seat)
        return Outcome.MORE if new.stale_message or new.message is None else sent

    async def _viewing(self, view: ViewRow, stored: StoredMatch) -> Viewing:
        chat, snapshot = chat_of(view), stored.snapshot
        if view.game_number < stored.match.number and not view.parked:
            snapshot = (await finding.games_of(self._db, stored))[view.game_number - 1]
        platform, owner = self._platforms[chat.platform], stored.players[view.seat or 0] or stored.invited
        match = snapshot.match
        is_decided, rated_game = (
            match.game.result and (match.money or match.is_over),
            match.number if match.money else 0,
        )
        return Viewing(
            stored,
            snapshot,
            chat,
            await look_in(self._store, chat, owner, stored.language),
            view.seat,
            alert=view.alert if view.message is None else None,
            parked=bool(view.parked),
            results=tuple(await results.of_match(self._db, stored.id, rated_game)) if is_decided else (),
            most_rows=platform.most_rows,
            live_board=platform.live_board,
            rationed=self._platforms.is_rationed(chat),
        )


async def _record(sending: Sending, old: ViewRow, new: ViewRow) -> ViewRow:
    """If only the version that it shows were lost, the board would merely be drawn again."""
    await sending.record(lambda session: views.change(session, old, new), new._replace(shown=old.shown) != old)
    return new
