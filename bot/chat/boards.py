"""Keeping every view's message up with its match. What is still to be sent follows from the database alone."""

import asyncio
import logging
from collections import Counter
from collections.abc import Awaitable, Iterator, Mapping
from contextlib import contextmanager, suppress
from functools import partial

from bot.engine import Refusal
from bot.play import places
from bot.play.board import Board
from bot.play.club import Club
from bot.play.people import platform_of
from bot.play.table import Status, Table
from storage import StorageError, chats, matches, players, results, views
from storage.views import ViewRow

from .background import Background
from .outbox import Outbox, Outcome
from .ports import Chat, ChatClosed, ChatMoved, DeliveryFailed, MessageGone, Outage, Platform, Reply, Sender, Throttled
from .scenes import Look
from .screen import Screen, Text
from .screens.board import board_screen
from .screens.challenge import challenge_screen
from .screens.phrases import seat_names, user_text
from .screens.viewing import Viewing

log = logging.getLogger(__name__)

_CATCH_UP_SECONDS = 0.04
"""Between matches after a restart, to stay within a platform's overall limit."""


def chat_of(view: ViewRow) -> Chat:
    return Chat.stored(view.chat, view.topic, view.community)


def cannot_post(look: Look) -> Text:
    return look.t.text(
        "I could not post here. An admin needs to let me see this chat, send messages and attach pictures."
    )


class Boards:
    def __init__(self, club: Club, platforms: Mapping[str, Platform], outbox: Outbox, background: Background) -> None:
        self._club = club
        self._db = club.db
        self._platforms = platforms
        self._outbox = outbox
        self._background = background
        self._held: Counter[int] = Counter()
        self._unrecorded: dict[int, tuple[ViewRow, ViewRow]] = {}

    def changed(self, match_id: int) -> None:
        """Bring a match's messages up to date, soon."""
        if match_id not in self._held:
            self._background.spawn(self.refresh(match_id))

    @contextmanager
    def held(self, match_id: int) -> Iterator[None]:
        """Leave the match's changes to the caller, who refreshes it afterwards."""
        self._held[match_id] += 1
        try:
            yield
        finally:
            self._held -= Counter([match_id])

    async def catch_up(self, platform: str) -> None:
        for match_id in await views.maybe_behind(self._db.reader, platform):
            await self.refresh(match_id)
            await asyncio.sleep(_CATCH_UP_SECONDS)

    async def refresh(
        self, match_id: int, asked_in: Chat | None = None, reply: Reply | None = None, asker: str | None = None
    ) -> bool:
        """Queue each view. The one in the asker's chat goes by `reply`, and is awaited if it can go at once.

        Returns whether that view had been stalled, which this ends.
        """
        revived, tried = False, None
        for view in await views.of_match(self._db.reader, match_id):
            here = asked_in is not None and view.chat == asked_in.key
            if platform_of(view.chat) not in self._platforms or (view.stalled and not here):
                continue
            if view.stalled:
                revived = True
                await self._record(view, view._replace(stalled=False))
            work = partial(self._deliver, view.id, reply if here else None)
            at_once = self._outbox.submit(chat_of(view), ("view", view.id), work, asker if here else None)
            tried = at_once if here else tried
        if tried:
            await tried.wait()
        return revived

    async def close_chat(self, chat: Chat) -> None:
        """Stop sending there, and tell anyone who is left waiting in a private chat of their own."""
        for closed in await places.close_chat(self._club, chat):
            table = await self._club.load(closed.match_id)
            if closed.seat is None or not table.is_live:
                continue
            for view in await views.of_match(self._db.reader, table.id):
                platform = self._platforms.get(platform_of(view.chat))
                if platform and view.seat == 1 - closed.seat and not view.stalled:
                    t = (await self._look(view, table)).t
                    name = user_text(seat_names(table, t)[closed.seat])
                    text = t.text("I cannot reach {name} in private. If their time runs out, you can claim.", name=name)
                    sent, _ = self._outbox.send(chat_of(view), partial(platform.post, chat_of(view), Screen(text)))
                    self._background.spawn(quietly(sent))

    async def _deliver(self, view_id: int, reply: Reply | None) -> Outcome:
        try:
            if unrecorded := self._unrecorded.get(view_id):
                await self._record(*unrecorded)
            view = await views.get(self._db.reader, view_id)
            if view is None or view.stalled:
                return Outcome.NOTHING
            return await self._deliver_or_react(view, await self._club.load(view.match_id), reply)
        except StorageError as error:
            raise Outage(f"the database: {error}") from error
        except Refusal as refusal:
            log.error("view %d cannot be shown: %s", view_id, refusal)
            return Outcome.NOTHING

    async def _deliver_or_react(self, view: ViewRow, table: Table, reply: Reply | None) -> Outcome:
        chat = chat_of(view)
        try:
            return await self._next_request(view, table, reply or self._platforms[chat.platform])
        except MessageGone:
            await self._record(view, view._replace(message=None, stalled=view.message is None))
            return Outcome.MORE
        except ChatMoved as moved:
            await places.move_chat(self._club, chat.key, f"{chat.platform}:{moved.new_id}")
        except ChatClosed as closed:
            log.info("a chat refuses the bot, so match %d waits there: %s", table.id, closed)
            await self.close_chat(chat)
            if reply and not chat.private:
                await quietly(reply.note(cannot_post(await self._look(view, table))))
        except (Throttled, Outage):
            raise
        except DeliveryFailed as failure:
            log.error("the board of match %d was refused: %s", table.id, failure)
        return Outcome.SENT

    async def _next_request(self, view: ViewRow, table: Table, sender: Sender) -> Outcome:
        """Send the one thing that the view most lacks: its board, then the retiring of an older copy."""
        chat, new = chat_of(view), view
        if _is_behind(view, table):
            screen = await self._screen(view, table)
            if view.message is None:
                new = view._replace(message=await sender.post(chat, screen), alert=None)
            else:
                await sender.edit(chat, view.message, screen)
            new = new._replace(shown=table.row.version)
        elif view.stale_message:
            with suppress(MessageGone, ChatClosed):
                await self._platforms[chat.platform].retire(chat, view.stale_message)
            new = view._replace(stale_message=None)
        sent = Outcome.NOTHING if new is view else Outcome.SENT

        if new.stale_message is None and not new.parked and new.game < table.match.number:
            # The finished game's message stays as its record, and the next game gets its own.
            new = new._replace(game=new.game + 1, message=None)
        elif new.stale_message is None and table.row.ended_at is not None:
            async with self._db.statement() as session:
                self._unrecorded[view.id] = (view, new)
                await views.remove(session, view.id)
                del self._unrecorded[view.id]
            return sent
        if new is not view:
            await self._record(view, new)
        return Outcome.MORE if new.stale_message or new.message is None else sent

    async def _record(self, old: ViewRow, new: ViewRow) -> None:
        # Remembered until it is stored, or a full disk would have the same board posted again and again.
        self._unrecorded[old.id] = (old, new)
        async with self._db.statement() as session:
            await views.change(session, old, new)
        self._unrecorded.pop(old.id, None)

    async def _screen(self, view: ViewRow, table: Table) -> Screen:
        chat, board = chat_of(view), table.board
        if view.game < table.match.number and not view.parked:
            board = Board.loads((await matches.games(self._db.reader, table.id))[view.game - 1])
        finished = table.row.status == Status.FINISHED
        viewing = Viewing(
            table,
            board,
            chat,
            self._platforms[chat.platform],
            await self._look(view, table),
            view.seat,
            view.alert if view.message is None else None,
            view.parked,
            tuple(await results.of_match(self._db.reader, table.id)) if finished else (),
        )
        if table.row.rolls == 0:
            return challenge_screen(viewing, self._platforms.values())
        return await board_screen(viewing, self._background)

    async def _look(self, view: ViewRow, table: Table) -> Look:
        if view.community:
            group = await chats.get(self._db.reader, view.community)
            return Look.stored(group.theme, group.home_left, group.language, table.row.language)
        owner = table.players[view.seat or 0] or table.row.invited
        if profile := await players.get(self._db.reader, owner or ""):
            return Look.stored(profile.theme, profile.home_left, profile.language, profile.client_language)
        return Look.stored("", False)


def _is_behind(view: ViewRow, table: Table) -> bool:
    if view.message is None:
        # A challenge that was closed before it could be posted need never appear.
        return table.row.rolls > 0 or table.is_waiting
    if view.parked:
        return view.shown == 0
    sees_steps = view.seat in (None, table.match.game.mover)
    return view.shown < (table.row.version if sees_steps else table.row.public_version)


async def quietly(sending: Awaitable[object]) -> None:
    """For a message whose loss harms nothing."""
    try:
        await sending
    except DeliveryFailed as failure:
        log.info("a message was dropped: %s", failure)
