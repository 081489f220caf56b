"""Sending to Discord: through a recent interaction's token where one serves, and otherwise through the channel."""

from contextlib import suppress
from datetime import timedelta

import discord
from cachetools import LRUCache

from bot.core.people import Chat, Person
from bot.messaging.platform import MessageFrozen, MessageGone, Throttled
from bot.messaging.screen import Screen

from .errors import NoPermission, TokenSpent, deliver
from .hook import InteractionToken
from .markup import changed_message, new_message
from .threads import allows_threads, is_outsider, open_thread

PERMISSIONS = discord.Permissions(
    view_channel=True, send_messages=True, send_messages_in_threads=True, attach_files=True
)
"""The least that lets the bot post a board unprompted."""

_REMEMBERED = 2048
_OLD_MESSAGE = timedelta(hours=1)


def install_link(client: discord.Client) -> str:
    return discord.utils.oauth_url(client.application_id or 0, permissions=PERMISSIONS)


class DiscordPlatform:
    """Sends through a recent interaction's token where one serves, and otherwise through the channel."""

    name = "discord"
    most_rows = 5
    live_board = False
    shows_privately = True

    def __init__(self, client: discord.Client) -> None:
        self.use(client)
        self._moderators: LRUCache[tuple[str, str], bool] = LRUCache(_REMEMBERED)
        self._may_post: LRUCache[str, bool] = LRUCache(_REMEMBERED)
        self._may_open_thread: LRUCache[str, bool] = LRUCache(_REMEMBERED)

    def use(self, client: discord.Client) -> None:
        """Send through this client from now on. Tokens are tied to the old one's session."""
        self._client = client
        self._chat_hooks: LRUCache[str, InteractionToken] = LRUCache(_REMEMBERED)
        self._message_hooks: LRUCache[str, InteractionToken] = LRUCache(_REMEMBERED)

    def observe(self, interaction: discord.Interaction, chat: Chat, person: Person) -> None:
        """Learn the user's permissions and the bot's, which each interaction states."""
        if chat.private:
            return
        theirs, ours = interaction.permissions, interaction.app_permissions
        if theirs.administrator or theirs.manage_guild or theirs.manage_messages:
            self._moderators[chat.id, person.id] = True
        else:
            self._moderators.pop((chat.id, person.id), None)
        may_send = (
            ours.send_messages_in_threads if isinstance(interaction.channel, discord.Thread) else ours.send_messages
        )
        allowed = ours.administrator or (ours.view_channel and ours.attach_files and may_send)
        self._may_post[chat.id] = allowed and not is_outsider(interaction)
        self._may_open_thread[chat.id] = allows_threads(interaction)

    def remember(self, chat: Chat, hook: InteractionToken, message: str | None) -> None:
        """Keep a token for later posts to its chat, and later edits of a message that it reaches."""
        self._chat_hooks[chat.id] = hook
        if message:
            self._message_hooks[message] = hook

    def allowance(self, chat: Chat) -> None:
        """Discord states its limits in headers, which the library obeys."""

    @property
    def install_link(self) -> str:
        return install_link(self._client)

    def start_link(self, payload: str) -> str | None:
        return f"https://discord.com/users/{self._client.user.id}" if self._client.user else None

    def address_of(self, chat: Chat) -> str:
        return f"<#{chat.id}>"

    def may_open_thread(self, chat: Chat) -> bool:
        return self._may_open_thread.get(chat.id, True)

    async def open_thread(self, chat: Chat, name: str) -> Chat:
        return Chat(self.name, await open_thread(self._client, int(chat.id), name), chat.community)

    async def private_chat(self, player: str) -> Chat:
        channel = await deliver(self._client.create_dm(discord.Object(int(player.partition(":")[2]))))
        return Chat(self.name, str(channel.id))

    async def is_admin(self, chat: Chat, person: Person) -> bool:
        return bool(self._moderators.get((chat.id, person.id)))

    async def post(self, chat: Chat, screen: Screen) -> str:
        # A follow-up shows as a reply to its interaction, so an unprompted message prefers the channel.
        hook = self._chat_hooks.get(chat.id)
        if self._may_post.get(chat.id) is False and (message := await self.follow_up(chat, hook, screen)):
            return message
        try:
            return str((await deliver(self._channel(chat).send(**new_message(screen)))).id)
        except NoPermission:
            self._may_post[chat.id] = False
            if message := await self.follow_up(chat, hook, screen):
                return message
            raise

    async def follow_up(
        self, chat: Chat, hook: InteractionToken | None, screen: Screen, *, private: bool = False
    ) -> str | None:
        """Post through a token. None if it does not serve."""
        if hook:
            with suppress(TokenSpent):
                message = await hook.post(screen, private=private)
                self.remember(chat, hook, message)
                return message
        return None

    async def edit(self, chat: Chat, message: str, screen: Screen) -> None:
        if hook := self._message_hooks.get(message):
            with suppress(TokenSpent):
                await hook.edit(message, screen)
                return
        target = self._channel(chat).get_partial_message(int(message))
        try:
            await deliver(target.edit(**changed_message(screen)))
        except Throttled:
            # Edits of old messages have a limit of their own (30046), a 429 whose code the library does not pass on.
            if discord.utils.utcnow() - target.created_at > _OLD_MESSAGE:
                raise MessageFrozen("too many edits to old messages") from None
            raise

    async def retire(self, chat: Chat, message: str) -> None:
        hook = self._message_hooks.pop(message, None)
        with suppress(MessageGone):
            if hook:
                with suppress(TokenSpent):
                    await hook.delete(message)
                    return
            await deliver(self._channel(chat).get_partial_message(int(message)).delete())

    def _channel(self, chat: Chat) -> discord.PartialMessageable:
        return self._client.get_partial_messageable(int(chat.id))
