"""The request that is being handled: who asked, in which language, and the ways to answer.

A handler never sends a board. It changes the match, and the board follows by itself once the handler has answered.
"""

import asyncio
import math
from collections.abc import Awaitable, Callable
from dataclasses import replace
from functools import partial

from bot.core import profiles
from bot.core.people import Actor, Chat, Profile, platform_of, tidy_name
from bot.core.store import Store
from bot.engine import Refusal
from bot.engine.errors import N_, excerpt
from bot.i18n.language import Language, language
from bot.i18n.text import Span, Style, Text, joined, user_text
from bot.i18n.words import stem, without_small_words

from .appearance import Appearance, appearance_in, appearance_of
from .outbox import PROBE_SECONDS, Outbox
from .platform import ChatClosed, Command, DeliveryFailed, MessageGone, Platform, Press, Reply, Request, quietly
from .registry import CommandSpec
from .screen import Screen

_CANNOT_POST = N_("I could not post here. An admin needs to let me see this chat, send messages and attach pictures.")


class PrivateChatClosed(Refusal):
    """The player has not opened a private chat with the bot, or has blocked it."""


class AdminsUnknown(Refusal):
    """The platform did not say who moderates the chat."""


class Context:
    """What every handler is given: the request, its actor, and the ways to answer."""

    def __init__(self, request: Request, reply: Reply, actor: Actor, platform: Platform, outbox: Outbox) -> None:
        self.request = request
        self.chat = request.chat
        self.actor = actor
        self.platform = platform
        self._reply = reply
        self._outbox = outbox

    @property
    def t(self) -> Language:
        """The asker's own language."""
        return language(self.actor.profile.language, self.actor.profile.client_language)

    async def appearance(self, store: Store) -> Appearance:
        """Return how a picture should look here: the asker's language, in the theme of the chat."""
        if self.chat.private:
            return appearance_of(self.actor.profile)
        return replace(await appearance_in(store, self.chat, None), t=self.t)

    async def note(self, text: Text) -> None:
        """Tell the asker something short, as privately as the platform allows."""
        if self._reply.notes_are_free:
            await quietly(self._reply.note(text))
        else:
            await self._queue(partial(self._reply.note, text))

    async def confirm(self, text: Text = (), link: str | None = None) -> None:
        """Say at once that the request has been stored, and that the board will be late if it will."""
        if seconds := math.ceil(self._outbox.throttled_for(self.chat)):
            late = self.t.plural(
                "The board will catch up in {n} second.", "The board will catch up in {n} seconds.", seconds
            )
            text = joined(text, late)
        await self._reply.confirm(text, link=link)

    async def post(self, screen: Screen, posted: Callable[[str], Awaitable[None]] | None = None) -> None:
        """Answer with a new message. `posted` is given its id, once it has been sent."""

        async def send() -> None:
            message = await self._reply.post(self.chat, screen)
            if posted:
                await posted(message)

        await self._queue(send)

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

    async def private_chat(self, player: str | None = None, greeting: Text | None = None) -> Chat:
        """Return a player's private chat, by default the asker's, once a message has got through to it."""
        if self.chat.private and player is None:
            return self.chat
        screen = Screen(greeting or self.t.text("Your board will appear in this chat."))
        if chat := await self._outbox.greet(player or self.actor.id, screen):
            return chat
        link = Span(self.platform.start_link("hello") or "", Style.LINK)
        raise PrivateChatClosed(
            "I cannot write to you in private. Open a chat with me, or allow DMs, and try again: {link}", link=link
        )

    async def post_unasked(self, screen: Screen) -> None:
        """Post here as a later notice will. An answer may get through where that cannot, so this refuses if not."""
        try:
            async with asyncio.timeout(PROBE_SECONDS):
                await self._outbox.send(self.chat, partial(self.platform.post, self.chat, screen))[0]
        except ChatClosed:
            raise Refusal(_CANNOT_POST) from None
        except (DeliveryFailed, TimeoutError):
            raise Refusal("I could not post here just now. Try again in a moment.") from None

    async def is_admin(self) -> bool:
        """Whether the asker moderates this chat. Raises AdminsUnknown if the platform does not say."""
        try:
            return not self.chat.private and await self.platform.is_admin(self.chat, self.request.person)
        except DeliveryFailed:
            raise AdminsUnknown("I could not find out who this chat's admins are. Try again in a moment.") from None

    async def is_known_admin(self) -> bool:
        """Whether the actor is an admin, for a screen that everyone gets. If the platform does not say, no."""
        try:
            return await self.is_admin()
        except AdminsUnknown:
            return False

    async def require_admin(self) -> None:
        if not await self.is_admin():
            raise Refusal("Only an admin of this chat can do that.")

    def cannot_post(self) -> Text:
        return self.t.text(_CANNOT_POST)

    async def _queue(self, request: Callable[[], Awaitable[object]]) -> None:
        """Queue an answer, and wait for it if it can go at once."""
        sent, entry = self._outbox.send(self.chat, request, self.actor.id)
        self._outbox.detach(self._explain_failure(sent))
        if entry:
            await entry.tried_if_at_once()

    async def _explain_failure(self, sent: Awaitable[object]) -> None:
        try:
            await sent
        except ChatClosed:
            # It may be only pictures that the chat forbids, and then words still get through.
            if not self.chat.private:
                await self._outbox.send(self.chat, partial(self._reply.note, self.cannot_post()))[0]


async def named_player(ctx: Context, command: Command, store: Store) -> Profile:
    """Return the player whom a command names: by an option, a reply, a mention, or a stored @username."""
    other, typed = command.other, command.text.strip()
    if other and (other.is_bot or other.anonymous):
        raise Refusal("Name a person, not a bot or a chat.")
    if other:
        stored = await profiles.stored_profile(store, other.id)
        return stored or Profile(other.id, tidy_name(other.name), other.username and other.username.lower())
    found = await profiles.find_by_username(store, typed)
    if found is None or platform_of(found.id) != ctx.chat.platform:
        raise Refusal("I know no player called “{name}”. Send the command in reply to them.", name=excerpt(typed))
    return found


def split_unused_words(command: Command, spec: CommandSpec) -> tuple[Command, str]:
    """Return the command as its handler should get it, and the words that it has no option for."""
    kinds = {option.kind for option in spec.options} - {"file"}
    if kinds == {"person"}:
        name = stem(without_small_words(command.text))
        require_one_player(command, name)
        return replace(command, text=name), ""
    return command, "" if kinds else without_small_words(command.text)


async def note_unused(ctx: Context, words: str) -> None:
    """Tell the asker which of their words had no effect, if any."""
    if words:
        await ctx.note(unused_text(words, ctx.t))


def unused_text(words: str, t: Language) -> Text:
    return t.text("I did not use “{words}”.", words=user_text(excerpt(words)))


def require_one_player(command: Command, name: str) -> None:
    """Refuse a typed name beside a reply to someone else, since either may be meant."""
    other = command.other
    if name and other and not other.is_us and name.removeprefix("@").casefold() != (other.username or "").casefold():
        raise Refusal("That names both {name} and “{words}”. Name one player.", name=other.name, words=excerpt(name))


def text_option(command: Command, name: str) -> str:
    """Return the value of a command's only option, whether it was named or typed as words."""
    return command.options.get(name, command.text).strip()
