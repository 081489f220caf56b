"""Runs the bot on Telegram: connects, hands each update on, and checks a token for `nardbot doctor`."""

import asyncio
import logging
from dataclasses import replace
from typing import Any, cast

from telegram import Message, Update
from telegram.error import Conflict, InvalidToken, TelegramError
from yarl import URL

from bot.adapters.network import BadToken, Unreachable
from bot.adapters.receiving import ConnectionStatus, Inbox, Sharing
from bot.core.people import Chat
from bot.core.tasks import Tasks
from bot.core.web_address import WebAddress
from bot.messaging.platform import CannotRun, DeliveryFailed, Request, RequestHandler, Throttled

from .commands import chat_of, command_of, greeting_of, is_present, press_of, register_commands
from .comments import Discussions, deep_thread, topic_under
from .inline import answer_guest, answer_inline
from .menu_button import keep_menu_button
from .platform import TelegramPlatform, TelegramReply
from .sources import Poll, Webhook
from .transport import BAD_TOKEN, failure, new_bot

log = logging.getLogger(__name__)

_LONGEST_PAUSE = 30


class TelegramAdapter:
    """Serves the conversation on Telegram. The rates are requests a minute to a chat."""

    name = "telegram"

    def __init__(
        self,
        handler: RequestHandler,
        token: str,
        group_rate: float,
        private_rate: float,
        sharing: Sharing | None = None,
        webhook: str | None = None,
        proxy: URL | None = None,
        web: WebAddress | None = None,
    ) -> None:
        """With the public address of a `webhook` it does not poll: a web server must call `webhook.receive`."""
        self._handler = handler
        self._bot = new_bot(token, proxy)
        self._web = web or WebAddress()
        self._menu_button = Tasks("the menu button")
        self._platform = TelegramPlatform(self._bot, group_rate, private_rate, self._web)
        self._discussions = Discussions(self._bot)
        self._sharing = sharing = sharing or Sharing()
        self._status = ConnectionStatus(handler, self.name, in_charge=sharing.is_alone or bool(webhook))
        self.webhook = Webhook(self._bot, self._take, self._status, webhook) if webhook else None
        self._source = self.webhook or Poll(self._bot, self._take, self._status, sharing)
        self._inbox = Inbox()
        self._session: asyncio.Task[None] | None = None
        self._connected = False
        self._listening = True
        self._closed = asyncio.Event()

    async def run(self) -> None:
        if self._listening:
            self._session = asyncio.create_task(self._keep_listening())
            try:
                await self._session
            except CannotRun:
                self._status.note(down=True)
                raise
            except asyncio.CancelledError:
                if self._listening or cast(asyncio.Task[None], asyncio.current_task()).cancelling():
                    raise
        await self._closed.wait()

    async def stop_listening(self) -> None:
        await self._stop_source()
        await self._inbox.finish()
        await self._source.leave()

    async def close(self) -> None:
        await self._stop_source()
        self._inbox.cancel()
        self._menu_button.cancel()
        await self._source.close()
        await self._status.close()
        await self._platform.clear_notes()
        await self._bot.request.shutdown()
        self._closed.set()

    async def _stop_source(self) -> None:
        self._listening = False
        if self.webhook:
            self.webhook.taking = False
        if self._session:
            self._session.cancel()
            await asyncio.wait([self._session])

    async def _keep_listening(self) -> None:
        """Receive updates until cancelled, with a growing pause after each failure."""
        pause, prepared = 1.0, False
        while True:
            try:
                if not prepared:
                    await self._prepare()
                    prepared = True
                await self._source.listen()
                pause = 1
                continue
            except InvalidToken:
                raise CannotRun(BAD_TOKEN) from None
            except Conflict as error:
                if not self._source.is_ours:
                    continue
                prepared = "webhook" not in error.message.lower()
                log.warning(
                    "Another program is using TELEGRAM_TOKEN: stop one of the two. Trying again in %d s (%s)",
                    pause,
                    error.message[:200],
                )
            except (TelegramError, DeliveryFailed) as error:
                problem = failure(error) if isinstance(error, TelegramError) else error
                pause = max(pause, problem.seconds) if isinstance(problem, Throttled) else pause
                log.warning("Telegram is out of reach (%s); trying again in %d s", problem, pause)
            self._status.note(down=True)
            await asyncio.sleep(pause)
            pause = min(pause * 2, _LONGEST_PAUSE)

    async def _prepare(self) -> None:
        await self._bot.initialize()
        await self._source.open()
        await register_commands(self._bot)
        if not self._connected:
            self._connected = True
            log.info("Connected to Telegram as %s", self._bot.name)
            self._handler.connect(self._platform)
            self._menu_button.start(keep_menu_button(self._bot, self._web))

    async def _take(self, updates: list[dict[str, Any]], patience: float) -> None:
        """Start on each update, and wait up to `patience` seconds for all to be stored."""
        unsettled = []
        for data in updates:
            try:
                unsettled.append(self._dispatch(self._read(data)))
            except Exception:
                log.exception("Skipped a Telegram update that could not be read")
        if waits := [future for future in unsettled if future]:
            await asyncio.wait(waits, timeout=patience)

    def _read(self, data: dict[str, Any]) -> Update:
        pressed = data.get("callback_query", {}).get("message", {})
        for unused in ("reply_markup", "photo", "caption_entities"):  # most of the cost of reading a press
            pressed.pop(unused, None)
        return Update.de_json(data, self._bot)

    def _dispatch(self, update: Update) -> asyncio.Future[None] | None:
        """Start on an update. The future is done once it has been stored."""
        if (query := update.callback_query) and (press := press_of(query, self._bot)):
            return self._serve(press, query=query.id)
        if update.inline_query:
            self._inbox.start(answer_inline(update.inline_query, self._bot, self._handler))
        if (guest := update.guest_message) and not self._inbox.is_repeat(f"guest:{guest.guest_query_id}"):
            self._inbox.start(answer_guest(guest, self._bot, self._handler))
        if change := update.my_chat_member:
            if not is_present(change.new_chat_member):
                return self._inbox.start(self._handler.chat_closed(chat_of(change.chat)))
            if greeting := greeting_of(change):
                return self._serve(greeting)
        if message := update.message:
            if message.migrate_to_chat_id or message.migrate_from_chat_id:
                return self._migrate(message)
            if command := command_of(message, self._bot):
                return self._serve(command, message=message.message_id, thread=deep_thread(message))
        return None

    def _migrate(self, message: Message) -> asyncio.Future[None] | None:
        """Follow a group that has become a supergroup to its new id."""
        old = str(message.migrate_from_chat_id or message.chat.id)
        new = str(message.migrate_to_chat_id or message.chat.id)
        if self._inbox.is_repeat(f"moved:{old}"):  # the old group and the new one each announce it
            return None
        return self._inbox.start(self._handler.chat_moved(Chat(self.name, old, old), new))

    def _serve(
        self, request: Request, *, query: str | None = None, message: int | None = None, thread: int | None = None
    ) -> asyncio.Future[None] | None:
        if self._sharing.has_just_thawed or self._inbox.is_repeat(request.event):
            return None
        reply = TelegramReply(self._bot, self._platform, request, query=query, message=message)
        self._inbox.start(self._answer(request, reply, thread))
        return reply.settled

    async def _answer(self, request: Request, reply: TelegramReply, thread: int | None) -> None:
        try:
            if thread and await self._discussions.include(request.chat):
                request = replace(request, chat=replace(request.chat, topic=topic_under(thread)))
            await self._handler.handle(request, reply)
        finally:
            await reply.finish()


async def check_token(
    token: str, web_url: str | None = None, webhook: str | None = None, proxy: URL | None = None
) -> list[str]:
    """Check a token without polling, and return lines for the host. Raises CannotRun if it is no use."""
    try:
        async with new_bot(token, proxy) as bot:
            lines = [f"Telegram accepts the token of {bot.name}: {bot.link}"]
            if not bot.can_join_groups:
                lines.append("The bot cannot be added to groups. To allow it, send /setjoingroups to @BotFather.")
            if bot.can_read_all_group_messages:
                lines.append("The bot is sent all that is said in groups. It needs none of it: enable /setprivacy.")
            if not bot.bot.supports_inline_queries:
                lines.append("To let people play in any chat by typing the bot's name, send /setinline to @BotFather.")
            if not bot.bot.supports_guest_queries:
                lines.append(
                    "To let a message that names the bot start a match, switch on Guest Mode in @BotFather's app."
                )
            if web_url and not bot.bot.has_main_web_app:
                lines.append(
                    "In groups, Open board leads through the bot's private chat. To open it at once, give @BotFather "
                    f"{web_url} as the bot's Main App."
                )
            state = await bot.get_webhook_info()
            if state.url and state.url != webhook:
                lines.append("Another webhook is set for this bot. Starting nardbot removes it.")
            elif state.pending_update_count and state.url and state.last_error_message:
                lines.append(f"{state.pending_update_count} updates wait for {webhook}: {state.last_error_message}.")
            return lines
    except InvalidToken as error:
        # The library's own message quotes the token, and its cause has Telegram's words.
        answer = str(error.__cause__ or error).replace(token, "[token]")
        raise BadToken(f"{BAD_TOKEN} It answered: {answer[:200]}.") from None
    except TelegramError as error:
        raise Unreachable(f"Telegram cannot be reached, so the token was not checked: {error.message[:200]}.") from None
