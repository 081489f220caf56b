"""Runs the bot on Discord: connects, hands each interaction on, and checks a token for `nardbot doctor`."""

import asyncio
import logging
import time
from contextlib import suppress
from functools import partial

import aiohttp
import discord
from yarl import URL

from bot.adapters.network import BadToken, Unreachable, connector, reason_of
from bot.adapters.receiving import ConnectionStatus, Inbox, Sharing
from bot.core.people import Chat
from bot.i18n.language import language
from bot.messaging.platform import CannotRun, DeliveryFailed, Request, RequestHandler

from .commands import allows_user_install, chat_of, person_of, register_commands, request_of, typed_so_far
from .errors import BAD_TOKEN, deliver
from .platform import DiscordPlatform, ask_to_join, install_link, is_outsider, user_install_link
from .reply import DiscordReply
from .shards import LONGEST_WAIT, GlobalLimit, ShardedClient

log = logging.getLogger(__name__)

_FATAL_CLOSES = {
    4004: BAD_TOKEN,
    4010: "Discord refused the bot's shard (close code 4010). Start the bot again.",
    4011: "Discord now needs more shards (close code 4011). Start the bot again, and it will open them.",
    4012: "Discord no longer serves this version of its gateway (close code 4012). Upgrade nardbot.",
    4013: "Discord does not know the bot's intents (close code 4013). Upgrade nardbot.",
    4014: "Discord refused the bot's intents (close code 4014), though it asks for no privileged one.",
}
_LONGEST_PAUSE = 120
_SUGGESTION_DEADLINE = 2


def quiet_library() -> None:
    """Leave out the library's advice about voice, and its debug lines, which quote interaction tokens."""
    discord.VoiceClient.warn_nacl = discord.VoiceClient.warn_dave = False
    logging.getLogger("discord").setLevel(logging.WARNING)


class _Client(ShardedClient):
    """Passes the gateway's events to the adapter."""

    def __init__(
        self, adapter: "DiscordAdapter", sharing: Sharing, status: ConnectionStatus, shards: int, limit: GlobalLimit
    ) -> None:
        super().__init__(
            sharing,
            status,
            shards,
            intents=discord.Intents(guilds=True),
            allowed_mentions=discord.AllowedMentions.none(),
            max_messages=None,
            max_ratelimit_timeout=LONGEST_WAIT,
            http_trace=limit.trace(self),
        )
        self._adapter = adapter

    async def setup_hook(self) -> None:
        await register_commands(self)
        self._adapter.logged_in()

    async def on_interaction(self, interaction: discord.Interaction) -> None:
        self._adapter.receive(interaction)

    async def on_guild_channel_delete(self, channel: discord.abc.GuildChannel) -> None:
        self._adapter.channel_deleted(channel.guild.id, channel.id)

    async def on_raw_thread_delete(self, event: discord.RawThreadDeleteEvent) -> None:
        self._adapter.channel_deleted(event.guild_id, event.thread_id)


class DiscordAdapter:
    """Serves the conversation on Discord. See `bot.messaging.platform.Adapter`."""

    name = "discord"

    def __init__(
        self,
        handler: RequestHandler,
        token: str,
        sharing: Sharing | None = None,
        shards: int = 1,
        proxy: URL | None = None,
    ) -> None:
        """Set up the client. `shards` is a minimum: more are opened if Discord advises that."""
        quiet_library()
        self._sharing = sharing = sharing or Sharing()
        self._handler = handler
        self._token = token
        self._proxy = proxy
        self._status = ConnectionStatus(handler, self.name, in_charge=sharing.is_alone)
        self._new_client = partial(_Client, self, sharing, self._status, shards, GlobalLimit(sharing))
        self.client = self._new_client()
        self._platform = DiscordPlatform(self.client)
        self._inbox = Inbox()
        self._session: asyncio.Task[None] | None = None
        self._connected = False
        self._listening = True
        self._closed = False

    async def run(self) -> None:
        if self._closed:
            return
        self._session = asyncio.create_task(self._stay_connected())
        try:
            await self._session
        except asyncio.CancelledError:
            if not self._closed:
                raise

    async def stop_listening(self) -> None:
        self._listening = False
        await self._inbox.finish()

    async def close(self) -> None:
        self._closed, self._listening = True, False
        if tasks := [task for task in (*self._inbox.running, self._session) if task and task.cancel()]:
            await asyncio.wait(tasks, timeout=10)
        await self._status.close()

    async def _stay_connected(self) -> None:
        """Connect again, with a new client and a growing pause, whenever the library gives up."""
        pause = 1
        while True:
            began = time.monotonic()
            try:
                reason = await self._connect_once()
            finally:
                if self._listening:
                    self._status.note(down=True)
            pause = 1 if time.monotonic() - began > _LONGEST_PAUSE else pause
            log.warning("Discord is out of reach (%s); trying again in %d s", reason, pause)
            await asyncio.sleep(pause)
            pause = min(pause * 2, _LONGEST_PAUSE)
            self.client = self._new_client()
            self._platform.use(self.client)

    async def _connect_once(self) -> str:
        """Serve until the library, which resumes a dropped gateway itself, gives up. Returns why it did."""
        self.client.http.connector = connector(self._proxy)  # It needs a running loop, which a new client does not.
        try:
            async with self.client:
                await self.client.start(self._token)
        except discord.LoginFailure:
            raise CannotRun(BAD_TOKEN) from None
        except discord.PrivilegedIntentsRequired:
            raise CannotRun(_FATAL_CLOSES[4014]) from None
        except discord.ConnectionClosed as error:
            if error.code in _FATAL_CLOSES:
                raise CannotRun(_FATAL_CLOSES[error.code]) from None
            return f"close code {error.code}"
        except (discord.HTTPException, DeliveryFailed) as error:
            return str(error)[:200]
        except (discord.DiscordException, aiohttp.ClientError, OSError) as error:
            return reason_of(error)
        return "the gateway closed"

    def logged_in(self) -> None:
        log.info("Connected to Discord as %s", self.client.user)
        if not self._connected:
            self._connected = True
            self._handler.connect(self._platform)

    def receive(self, interaction: discord.Interaction) -> None:
        """Start answering an interaction."""
        if interaction.type is discord.InteractionType.autocomplete:
            self._inbox.start(self._suggest(interaction))
        elif interaction.type in (discord.InteractionType.application_command, discord.InteractionType.component):
            request = request_of(interaction)
            if self._sharing.has_just_thawed or self._inbox.is_repeat(request.event):
                return
            self._platform.observe(interaction, request.chat, request.person)
            reply = DiscordReply(self._platform, interaction, request)
            if self._listening:
                self._inbox.start(
                    self._answer(request, reply, not request.chat.is_visited and is_outsider(interaction))
                )
            else:
                self._inbox.start(self._refuse_while_stopping(request, reply))

    def channel_deleted(self, guild: int, channel: int) -> None:
        """Tell the handler that a channel or thread has been deleted."""
        if self._listening:
            self._inbox.start(self._handler.chat_closed(Chat(self.name, str(channel), str(guild))))

    async def _answer(self, request: Request, reply: DiscordReply, outsider: bool) -> None:
        acknowledged = asyncio.create_task(reply.acknowledge_in_time())
        try:
            await self._handler.handle(request, reply)
            await reply.finish()
            await acknowledged
        finally:
            acknowledged.cancel()
        if reply.was_hidden and request.chat.is_visited:
            t = language(request.person.language)
            with suppress(DeliveryFailed):
                await reply.note(t.text("This server shows my answers to you alone. Play in a DM, or send /invite."))
        if outsider and self.client.user and not self._inbox.is_repeat(f"ask_to_join:{request.chat.id}"):
            t = language(request.chat.language, request.person.language)
            with suppress(DeliveryFailed):
                await reply.post(request.chat, ask_to_join(self.client.user, t))

    async def _refuse_while_stopping(self, request: Request, reply: DiscordReply) -> None:
        t = language(request.person.language)
        with suppress(DeliveryFailed):
            await reply.note(t.text("I am restarting. Your game is safe: try again in a moment."))

    async def _suggest(self, interaction: discord.Interaction) -> None:
        """Answer an autocomplete with the legal plays, or with none if they take too long."""
        plays: list[str] = []
        with suppress(TimeoutError):
            async with asyncio.timeout(_SUGGESTION_DEADLINE):
                if self._listening:
                    typed = typed_so_far(interaction)
                    plays = await self._handler.suggest_plays(person_of(interaction), chat_of(interaction), typed)
        with suppress(DeliveryFailed):
            choices = [discord.app_commands.Choice(name=play, value=play) for play in plays[:25]]
            await deliver(interaction.response.autocomplete(choices))


async def check_token(token: str, proxy: URL | None = None) -> list[str]:
    """Check a token without joining the gateway, and return lines for the host. Raises CannotRun if it is no use."""
    quiet_library()
    async with discord.Client(intents=discord.Intents(guilds=True), connector=connector(proxy)) as client:
        try:
            await deliver(client.login(token))
            *_, starts = await deliver(client.http.get_bot_gateway())
        except discord.LoginFailure as error:
            answer = error.__cause__.text if isinstance(error.__cause__, discord.HTTPException) else error
            raise BadToken(f"{BAD_TOKEN} It answered: {answer}.") from None
        except (DeliveryFailed, discord.GatewayNotFound) as error:
            raise Unreachable(f"Discord cannot be reached, so the token was not checked: {error}.") from None
        if client.application and client.application.interactions_endpoint_url:
            raise CannotRun("Clear the Interactions Endpoint URL in Discord's Developer Portal: it diverts every tap.")
        if client.application and client.application.bot_require_code_grant:
            raise CannotRun("Switch off Requires OAuth2 Code Grant on the Developer Portal's Bot page: invites fail.")
        few_left = f"It allows only {starts['remaining']} more connections today, of {starts['total']}."
        return [
            f"Discord accepts the token of {client.user}.",
            *([few_left] if starts["remaining"] < starts["total"] / 2 else []),
            f"Add it to your own account, to play in any DM: {user_install_link(client)}"
            if allows_user_install(client)
            else "To let people play in any DM, tick User Install on the Developer Portal's Installation page.",
            f"Invite the bot to a server: {install_link(client)}",
        ]
