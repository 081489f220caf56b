"""One request in hand: who asked, in which language, and the ways to answer."""

import asyncio
import math
from collections.abc import Awaitable, Callable
from dataclasses import dataclass, field
from functools import partial

from bot.computer import Computer
from bot.engine import Refusal
from bot.play.club import Actor, Club
from bot.play.keeper import Keeper
from bot.play.table import Table
from storage import chats

from .background import Background
from .boards import Boards, cannot_post, quietly
from .chores import Chores
from .flood import FloodGuard
from .language import Language, language
from .outbox import Outbox
from .ports import Chat, ChatClosed, DeliveryFailed, MessageGone, Platform, Press, Reply, Request
from .review_desk import ReviewDesk
from .scenes import Look
from .screen import Screen, Span, Style, Text
from .screens.phrases import joined

_COMPUTER_SECONDS = 0.15
_COMPUTER_SECONDS_WHERE_LIMITED = 1.5
_PROBE_SECONDS = 5


@dataclass(frozen=True)
class Services:
    club: Club
    computer: Computer
    keeper: Keeper
    platforms: dict[str, Platform]
    background: Background
    outbox: Outbox
    boards: Boards
    reviews: ReviewDesk
    flood: FloodGuard = field(default_factory=FloodGuard)
    chores: Chores = field(default_factory=Chores)


class Ask:
    def __init__(self, services: Services, request: Request, reply: Reply, actor: Actor) -> None:
        self.services = services
        self.club = services.club
        self.request = request
        self.chat = request.chat
        self.platform = services.platforms[request.chat.platform]
        self.actor = actor
        self._reply = reply

    @property
    def t(self) -> Language:
        """The asker's own language."""
        return language(self.actor.profile.language, self.actor.profile.client_language)

    async def look(self) -> Look:
        """For a picture in this chat: the asker's words, in the theme of the chat."""
        profile = self.actor.profile
        chosen = profile if self.chat.private else await chats.get(self.club.db.reader, self.chat.community_key)
        return Look.stored(chosen.theme, chosen.home_left, profile.language, profile.client_language)

    async def note(self, text: Text) -> None:
        """Tell the asker something short, as privately as the platform allows."""
        if self._reply.notes_are_free:
            await quietly(self._reply.note(text))
        else:
            await self._queue(partial(self._reply.note, text))

    async def confirm(self, text: Text, link: str | None = None) -> None:
        """Say at once that the request has been stored, and that the board will be late if it will."""
        if seconds := math.ceil(self.services.outbox.throttled_for(self.chat)):
            late = self.t.plural(
                "The board will catch up in {n} second.", "The board will catch up in {n} seconds.", seconds
            )
            text = joined(text, late)
        await self._reply.confirm(text, link=link)

    async def post(self, screen: Screen) -> None:
        await self._queue(partial(self._reply.post, self.chat, screen))

    async def deliver(self, screen: Screen) -> str:
        """Post a message, however long that takes, and return its id. Raises DeliveryFailed."""
        return await self.services.outbox.send(self.chat, partial(self._reply.post, self.chat, screen), self.actor.id)[
            0
        ]

    async def update(self, screen: Screen) -> None:
        """Show a screen in place of the menu that was pressed, or as a new message for a command."""
        request = self.request
        if not isinstance(request, Press):
            return await self.post(screen)

        async def replace_menu() -> None:
            try:
                await self._reply.edit(self.chat, request.message, screen)
            except MessageGone:
                await self._reply.post(self.chat, screen)

        return await self._queue(replace_menu)

    async def show(self, table: Table, said: Text = ()) -> None:
        """Confirm a change, and bring the match's messages up to date.

        A quick reply of the computer's goes into the same edit, which matters most where edits are rationed.
        """
        services = self.services
        await self.confirm(said)
        if table.awaits_computer:
            limited = self.platform.allowance(self.chat) is not None
            with services.boards.held(table.id):
                patience = _COMPUTER_SECONDS_WHERE_LIMITED if limited else _COMPUTER_SECONDS
                await asyncio.wait([services.keeper.think(table.id)], timeout=patience)
        await self.refresh(table.id)

    async def refresh(self, match_id: int) -> None:
        # Posting new boards by command is as much a user's use of a group's allowance as any other answer.
        asker = None if isinstance(self.request, Press) or self.request.name == "move" else self.actor.id
        if await self.services.boards.refresh(match_id, self.chat, self._reply, asker) and not self.chat.private:
            await self.note(cannot_post(await self.look()))

    async def private_chat(self, player: str | None = None, greeting: Text | None = None) -> Chat:
        """A player's private chat on this platform, by default the asker's, once a message has got through to it."""
        if self.chat.private and player is None:
            return self.chat
        try:
            async with asyncio.timeout(_PROBE_SECONDS):
                chat = await self.platform.private_chat(player or self.actor.id)
                screen = Screen(greeting or self.t.text("Your board will appear in this chat."))
                await self.services.outbox.send(chat, partial(self.platform.post, chat, screen))[0]
        except (DeliveryFailed, TimeoutError):
            link = Span(self.platform.start_link("hello") or "", Style.LINK)
            raise PrivateChatClosed(
                "I cannot write to you in private. Open a chat with me, or allow DMs, and try again: {link}", link=link
            ) from None
        return chat

    async def _queue(self, request: Callable[[], Awaitable[object]]) -> None:
        sent, at_once = self.services.outbox.send(self.chat, request, self.actor.id)
        self.services.background.spawn(quietly(self._explain_failure(sent)))
        if at_once:
            await at_once.wait()

    async def _explain_failure(self, sent: Awaitable[object]) -> None:
        try:
            await sent
        except ChatClosed:
            # It may be only pictures that the chat forbids, and then words still get through.
            if not self.chat.private:
                await self.services.outbox.send(self.chat, partial(self._reply.note, cannot_post(await self.look())))[0]


class PrivateChatClosed(Refusal):
    """The player has not opened a private chat with the bot, or has blocked it."""
