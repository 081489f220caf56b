"""Sends messages to Discord, and opens threads."""

import time
from collections.abc import Awaitable, Callable
from contextlib import suppress
from datetime import timedelta
from typing import TypeVar

import discord
from cachetools import LRUCache
from discord.http import Route

from bot.core.people import Chat, Person
from bot.i18n.language import Language
from bot.i18n.text import user_text
from bot.messaging.platform import AwaitsPress, MessageFrozen, MessageGone, Throttled
from bot.messaging.screen import Screen

from .errors import NoPermission, TokenSpent, deliver
from .markup import changed_message, new_message

T = TypeVar("T")

_TOKEN_LIFE = 14 * 60  # Discord says 15 minutes

_LONGEST_NAME = 100
_ARCHIVE_MINUTES = 3 * 24 * 60
"""Longer than a turn can take."""

PERMISSIONS = discord.Permissions(
    view_channel=True, send_messages=True, send_messages_in_threads=True, attach_files=True
)
"""The least that lets the bot post a board unprompted."""

_REMEMBERED = 2048
_OLD_MESSAGE = timedelta(hours=1)


class InteractionToken:
    """Posts and edits through an acknowledged interaction, with no permission and outside the global rate limit.

    A request raises TokenSpent if the token serves no more, and Discord is then never asked again.
    """

    __slots__ = ("_interaction", "expires", "original")

    def __init__(self, interaction: discord.Interaction) -> None:
        # Thousands are kept, and the pressed message is most of an interaction's size.
        interaction.message = None
        self._interaction = interaction
        self.expires = time.monotonic() + _TOKEN_LIFE
        self.original: str | None = None
        """The message that was pressed, or that the first answer created."""

    @property
    def is_spent(self) -> bool:
        return time.monotonic() >= self.expires

    def spend(self) -> None:
        self.expires = 0

    async def post(self, screen: Screen, *, private: bool) -> str:
        webhook = self._interaction.followup
        return str((await self._use(lambda: webhook.send(wait=True, ephemeral=private, **new_message(screen)))).id)

    async def edit(self, message: str | None, screen: Screen) -> str:
        """Edit a message that this token created or was pressed on. None is the original, whose id may be unknown."""
        interaction, changes = self._interaction, changed_message(screen)
        if message is None or message == self.original:
            return str((await self._use(lambda: interaction.edit_original_response(**changes))).id)
        await self._use(lambda: interaction.followup.edit_message(int(message), **changes))
        return message

    async def delete(self, message: str) -> None:
        if message == self.original:
            await self._use(self._interaction.delete_original_response)
        else:
            await self._use(lambda: self._interaction.followup.delete_message(int(message)))

    async def _use(self, request: Callable[[], Awaitable[T]]) -> T:
        if self.is_spent:
            raise TokenSpent("the token has expired")
        try:
            return await deliver(request())
        except TokenSpent:
            self.spend()
            raise


def allows_threads(interaction: discord.Interaction) -> bool:
    """Whether the bot could open a thread where this happened, and post in it."""
    ours, channel = interaction.app_permissions, interaction.channel
    home = channel.parent if isinstance(channel, discord.Thread) else channel
    is_text = home is None or home.type is discord.ChannelType.text
    return is_text and (ours.administrator or (ours.create_public_threads and ours.send_messages_in_threads))


async def open_thread(client: discord.Client, channel_id: int, name: str) -> str:
    """Open a public thread in this channel, or beside it if it is one itself, and return its id."""
    # The cache has neither archived threads nor the servers of another process's shards.
    channel = client.get_channel(channel_id) or await deliver(client.fetch_channel(channel_id))
    if isinstance(channel, discord.Thread):
        channel_id = channel.parent_id
    thread = {
        "name": name[:_LONGEST_NAME],
        "type": discord.ChannelType.public_thread.value,
        "auto_archive_duration": _ARCHIVE_MINUTES,
    }
    route = Route("POST", "/channels/{channel_id}/threads", channel_id=channel_id)
    return str((await deliver(client.http.request(route, json=thread)))["id"])


def is_outsider(interaction: discord.Interaction) -> bool:
    """Whether this is a private thread that the bot has not been added to. The gateway tells it of no such thread."""
    thread, guild, ours = interaction.channel, interaction.guild, interaction.app_permissions
    if not (isinstance(thread, discord.Thread) and thread.is_private() and guild):
        return False
    return not (ours.administrator or ours.manage_threads or guild.get_thread(thread.id))


def ask_to_join(us: discord.ClientUser, t: Language) -> Screen:
    """Return a message that mentions the bot, which may add it to a private thread, and asks a member to do so too."""
    return Screen(
        t.text(
            "{bot} can post reminders in a private thread only as its member. If I am not one, mention me once.",
            bot=user_text(us.name, f"discord:{us.id}"),
        )
    )


def install_link(client: discord.Client) -> str:
    return discord.utils.oauth_url(client.application_id or 0, permissions=PERMISSIONS)


def user_install_link(client: discord.Client) -> str:
    query = f"client_id={client.application_id}&scope=applications.commands&integration_type=1"
    return f"https://discord.com/oauth2/authorize?{query}"


class DiscordPlatform:
    """Sends through a recent interaction's token where one serves, and otherwise through the channel."""

    name = "discord"
    most_rows = 5
    has_board_beside = False
    shows_privately = True

    def __init__(self, client: discord.Client) -> None:
        self.use(client)
        self._moderators: LRUCache[tuple[str, str], bool] = LRUCache(_REMEMBERED)
        self._may_post: LRUCache[str, bool] = LRUCache(_REMEMBERED)
        self._may_open_thread: LRUCache[str, bool] = LRUCache(_REMEMBERED)

    def use(self, client: discord.Client) -> None:
        """Send through this client from now on. Tokens are tied to the old one's session."""
        self._client = client
        self._chat_tokens: LRUCache[str, InteractionToken] = LRUCache(_REMEMBERED)
        self._message_tokens: LRUCache[str, InteractionToken] = LRUCache(_REMEMBERED)

    def observe(self, interaction: discord.Interaction, chat: Chat, person: Person) -> None:
        """Learn the user's permissions and the bot's, which each interaction states."""
        if chat.private:
            return
        if chat.is_visited:
            self._may_post[chat.id] = False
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

    def remember(self, chat: Chat, token: InteractionToken, message: str | None) -> None:
        """Keep a token for later posts to its chat, and later edits of a message that it reaches."""
        self._chat_tokens[chat.id] = token
        if message:
            self._message_tokens[message] = token

    def rate_limit(self, chat: Chat) -> None:
        """Return no limit. Discord states its own in headers, which the library obeys."""

    @property
    def install_link(self) -> str:
        return install_link(self._client)

    def start_link(self, payload: str) -> str | None:
        return f"https://discord.com/users/{self._client.user.id}" if self._client.user else None

    def address_of(self, chat: Chat) -> str | None:
        return None if chat.is_visited else f"<#{chat.id}>"

    def may_open_thread(self, chat: Chat) -> bool:
        return self._may_open_thread.get(chat.id, True)

    async def open_thread(self, chat: Chat, name: str) -> Chat:
        return Chat(self.name, await open_thread(self._client, int(chat.id), name), chat.community)

    async def private_chat(self, player: str) -> Chat:
        channel = await deliver(self._client.create_dm(discord.Object(int(player.partition(":")[2]))))
        return Chat(self.name, str(channel.id))

    async def is_admin(self, chat: Chat, person: Person) -> bool:
        return bool(self._moderators.get((chat.id, person.id)))

    async def name_for_member(self, community: str, player: str) -> str | None:
        # Another process may have the server's shard.
        guild = self._client.get_guild(int(community)) or await deliver(self._client.fetch_guild(int(community)))
        await deliver(guild.fetch_member(int(player.partition(":")[2])))
        return guild.name

    async def post(self, chat: Chat, screen: Screen) -> str:
        # A follow-up shows as a reply to its interaction, so an unprompted message prefers the channel.
        token = self._chat_tokens.get(chat.id)
        if self._may_post.get(chat.id) is False and (message := await self.follow_up(chat, token, screen)):
            return message
        try:
            return str((await deliver(self._channel(chat).send(**new_message(screen)))).id)
        except NoPermission:
            self._may_post[chat.id] = False
            if message := await self.follow_up(chat, token, screen):
                return message
            raise

    async def follow_up(
        self, chat: Chat, token: InteractionToken | None, screen: Screen, *, private: bool = False
    ) -> str | None:
        """Post through a token. None if it does not serve."""
        if token:
            with suppress(TokenSpent):
                message = await token.post(screen, private=private)
                self.remember(chat, token, message)
                return message
        return None

    async def edit(self, chat: Chat, message: str, screen: Screen) -> None:
        if token := self._message_tokens.get(message):
            with suppress(TokenSpent):
                await token.edit(message, screen)
                return
        if screen.private and not (chat.private or chat.is_visited):
            raise MessageGone("only its interaction's token can edit a private message")
        target = self._channel(chat).get_partial_message(int(message))
        try:
            await deliver(target.edit(**changed_message(screen)))
        except Throttled:
            # Edits of old messages have a limit of their own (30046), a 429 whose code the library does not pass on.
            if discord.utils.utcnow() - target.created_at > _OLD_MESSAGE:
                raise MessageFrozen("too many edits to old messages") from None
            raise

    async def retire(self, chat: Chat, message: str) -> None:
        token = self._message_tokens.pop(message, None)
        with suppress(MessageGone, AwaitsPress):
            if token:
                with suppress(TokenSpent):
                    await token.delete(message)
                    return
            await deliver(self._channel(chat).get_partial_message(int(message)).delete())

    def _channel(self, chat: Chat) -> discord.PartialMessageable:
        if chat.is_visited:
            raise AwaitsPress("no interaction's token serves there")
        return self._client.get_partial_messageable(int(chat.id))
