"""Delivering updates to a webhook, one at a time, each until it is answered with success."""

import asyncio
import itertools
import re
import time

import aiohttp
from yarl import URL

from ..server import Unavoidable
from .limits import need

_RETRY_SECONDS = 0.1


class Webhook:
    """The public address is never called. The test names loopback `ports` behind it, which take turns as by a proxy."""

    def __init__(self, updates):
        self.updates = updates
        self.url, self.secret, self.ports = "", None, []
        self._error, self._delivering, self._turns = {}, None, itertools.count()
        self._next_set_at = 0

    def set(self, params):
        url = params.get("url", "")
        if url:
            if (now := self.updates.rig.now()) < self._next_set_at:
                raise Unavoidable(429, "Too Many Requests: retry after 1", retry_after=1)
            self._next_set_at = now + 1
            need(url.startswith("https://"), "bad webhook: An HTTPS URL must be provided for webhook")
            need(
                URL(url).port in (80, 88, 443, 8443),
                "bad webhook: Webhook can be set up only on ports 80, 88, 443 or 8443",
            )
            need(
                re.fullmatch(r"[\w-]{1,256}", params.get("secret_token", "-")),
                "secret token contains unallowed characters",
            )
            self.updates.evict_poller()
        self.url, self.secret = url, params.get("secret_token")
        self.updates.allowed = params.get("allowed_updates", self.updates.allowed)
        self.deliver()
        return True

    def state(self):
        self.updates.rig.ready |= bool(self.url)
        waiting = {"has_custom_certificate": False, "pending_update_count": len(self.updates.waiting)}
        return {"url": self.url} | waiting | self._error

    def deliver(self):
        if self.url and (self._delivering is None or self._delivering.done()):
            self._delivering = asyncio.ensure_future(self._deliver())

    async def _deliver(self):
        waiting = self.updates.waiting
        async with aiohttp.ClientSession() as session:
            while self.url and waiting:
                expires, update = waiting[0]
                if expires > self.updates.rig.now() and (error := await self._post(session, update)):
                    self._error = {"last_error_date": int(time.time()) + 1, "last_error_message": error}
                    await asyncio.sleep(_RETRY_SECONDS)
                else:
                    del waiting[0]
        asyncio.get_running_loop().call_soon(lambda: self.updates.waiting and self.deliver())

    async def _post(self, session, update):
        if not self.ports:
            return "Connection refused"
        url, port = URL(self.url), self.ports[next(self._turns) % len(self.ports)]
        headers = {"Host": url.host} | ({"X-Telegram-Bot-Api-Secret-Token": self.secret} if self.secret else {})
        try:
            async with session.post(f"http://127.0.0.1:{port}{url.path}", json=update, headers=headers) as response:
                return None if response.ok else f"Wrong response from the webhook: {response.status} {response.reason}"
        except aiohttp.ClientError:
            return "Connection refused"
