"""The two ways in which Telegram's updates arrive: by a long poll, or at a webhook."""

import asyncio
import hashlib
import hmac
import json
import logging
import time
from collections.abc import Awaitable, Callable
from contextlib import suppress
from typing import Any, cast
from urllib.parse import urlencode

from aiohttp import web
from telegram import Bot, WebhookInfo
from telegram.error import BadRequest, Conflict, RetryAfter, TelegramError

from bot.adapters.listener import trust
from bot.adapters.receiving import ConnectionStatus, Sharing
from bot.core.sharing import ShardAssignment
from bot.core.tasks import Tasks
from bot.messaging.platform import CannotRun, Outage

log = logging.getLogger(__name__)

Take = Callable[[list[dict[str, Any]], float], Awaitable[None]]
"""Starts on some updates, and waits until they are stored, for so many seconds at most."""

# Edited messages are not asked for: editing a command must not run it again.
_UPDATE_KINDS = ["message", "callback_query", "my_chat_member", "inline_query", "guest_message"]
_POLL_SECONDS = 25
_SETTLING = 0.1
"""The next poll makes Telegram forget a batch, so it waits this long, at most, for the batch to be stored."""
_WEBHOOK_SETTLING = 1.0
_WATCH_SECONDS = 30
_SET_TRIES = 5
_SET_SECONDS = 1
"""Telegram takes one `setWebhook` in this time."""
_SECOND_LOOK_SECONDS = 3
_LARGEST_UPDATE = 2**20


class Poll:
    """Fetches updates by long polling. Telegram allows one poll at a time, so other processes stand by."""

    def __init__(self, bot: Bot, take: Take, status: ConnectionStatus, sharing: Sharing) -> None:
        self._bot = bot
        self._take = take
        self._status = status
        self._sharing = sharing
        self._offset = 0
        self._ours = asyncio.Event()
        self._following = Tasks("sharing Telegram's poll")

    @property
    def is_ours(self) -> bool:
        return self._ours.is_set()

    async def open(self) -> None:
        await self._bot.delete_webhook()
        if not self._following.running:
            self._following.start(self._sharing.follow("telegram", 1, self._take_assignment))

    async def listen(self) -> None:
        """Poll once. After an outage it does not wait, so that the end of the outage is known at once."""
        await self._ours.wait()
        updates = await self._poll_while_awake(_POLL_SECONDS if self._status.down is False else 0)
        # With nothing left to confirm the offset is dropped, because after a quiet week ids start again at random.
        self._offset = updates[-1]["update_id"] + 1 if updates else 0
        await self._take(updates, _SETTLING)
        self._status.note(down=False)

    async def leave(self) -> None:
        """Tell Telegram what has been handled, or the next start would be sent it again."""
        if self._offset and self.is_ours:
            with suppress(TelegramError, TimeoutError):
                await asyncio.wait_for(self._poll(seconds=0), 2)
        await self.close()

    async def close(self) -> None:
        self._following.cancel()
        await self._following.finish()

    def _take_assignment(self, assignment: ShardAssignment) -> None:
        self._status.take_charge(bool(assignment.mine))
        self._offset = 0
        if assignment.mine:
            self._ours.set()
        else:
            self._ours.clear()

    async def _poll_while_awake(self, seconds: int) -> list[dict[str, Any]]:
        poll, woken = asyncio.create_task(self._poll(seconds)), asyncio.create_task(self._sharing.until_woken())
        try:
            await asyncio.wait((poll, woken), return_when=asyncio.FIRST_COMPLETED)
            if not poll.done():
                raise Outage("this host has slept")
            return poll.result()
        finally:
            poll.cancel()
            woken.cancel()

    async def _poll(self, seconds: int) -> list[dict[str, Any]]:
        # The library's own method reads a batch as a whole, so one update that it cannot read would block all others.
        query = urlencode({"offset": self._offset, "timeout": seconds, "allowed_updates": json.dumps(_UPDATE_KINDS)})
        updates = await self._bot.request.post(f"{self._bot.base_url}/getUpdates?{query}", read_timeout=seconds + 10)
        return cast(list[dict[str, Any]], updates)


def webhook_secret(token: str) -> str:
    """Derive the webhook's secret from the token: the same in every process, and revealing nothing."""
    return hmac.new(token.encode(), b"nardbot webhook", hashlib.sha256).hexdigest()


class Webhook:
    """Receives updates at a public address.

    It stays set while the bot is down, and Telegram retries whatever has not been answered with success.
    """

    def __init__(self, bot: Bot, take: Take, status: ConnectionStatus, address: str) -> None:
        self._bot = bot
        self._take = take
        self._status = status
        self._address = address
        self._secret = webhook_secret(bot.token)
        self._received_at = 0.0
        self.taking = False
        self.is_ours = True

    async def open(self) -> None:
        try:
            await self._set()
        except BadRequest as error:
            if "resolve" in error.message:
                raise Outage(error.message) from None
            raise CannotRun(f"Telegram refuses the webhook {self._address}: {error.message[:200]}.") from None
        self._received_at = time.time()

    async def _set(self) -> None:
        """Set the webhook. Telegram refuses all but one of the processes that do so together, and that one's serves."""
        for tries_left in reversed(range(_SET_TRIES)):
            try:
                await self._bot.set_webhook(self._address, allowed_updates=_UPDATE_KINDS, secret_token=self._secret)
                return
            except (RetryAfter, Conflict):
                if (await self._bot.get_webhook_info()).url == self._address:
                    return
                if not tries_left:
                    raise
                await asyncio.sleep(_SET_SECONDS)

    def _is_failing(self, state: WebhookInfo) -> bool:
        failed_at = state.last_error_date.timestamp() if state.last_error_date else 0
        return bool(state.pending_update_count) and failed_at > max(self._received_at, time.time() - 4 * _WATCH_SECONDS)

    async def listen(self) -> None:
        """Ask Telegram whether its deliveries get through, and then rest. Silence alone proves nothing."""
        self.taking = True
        state = await self._bot.get_webhook_info()
        if self._is_failing(state):
            # A process that is starting or stopping refuses an update, which Telegram soon brings again.
            await asyncio.sleep(_SECOND_LOOK_SECONDS)
            state = await self._bot.get_webhook_info()
        failing = self._is_failing(state)
        self._status.note(down=failing or state.url != self._address, anew=True)
        if state.url != self._address:
            log.warning("Another program has changed the webhook of TELEGRAM_TOKEN: stop one of the two")
            await self.open()
        elif failing:
            log.warning("Telegram cannot reach %s: %s", self._address, state.last_error_message)
        await asyncio.sleep(_WATCH_SECONDS)

    async def leave(self) -> None:
        """Do nothing: the webhook stays set for the next start or another process."""

    close = leave

    async def receive(self, request: web.Request) -> web.Response:
        """Handle one of Telegram's requests, and answer once its update is stored or a second has passed."""
        given = request.headers.get("X-Telegram-Bot-Api-Secret-Token", "")
        if not (given.isascii() and hmac.compare_digest(given, self._secret)):
            raise web.HTTPForbidden
        trust(request)
        try:
            update = json.loads(await request.clone(client_max_size=_LARGEST_UPDATE).read())
        except (ValueError, RecursionError):
            raise web.HTTPBadRequest from None
        if not isinstance(update, dict):
            raise web.HTTPBadRequest
        if not self.taking:
            raise web.HTTPServiceUnavailable
        self._received_at = time.time()
        await self._take([update], _WEBHOOK_SETTLING)
        self._status.note(down=False)
        return web.Response()
