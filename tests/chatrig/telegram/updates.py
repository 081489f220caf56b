"""The queue behind getUpdates and the webhook."""

import asyncio
import itertools
import selectors
from contextlib import suppress

from ..server import Refused, Unavoidable
from .webhook import Webhook


def _has_hung_up(request):
    """The socket is asked, because the server may come to a client's next request before it comes to the hang-up."""
    if request.transport is None or request.transport.is_closing():
        return True
    with selectors.DefaultSelector() as selector:
        selector.register(request.transport.get_extra_info("socket"), selectors.EVENT_READ)
        return bool(selector.select(0))  # Nothing else can arrive while a request waits for its answer.


class Updates:
    def __init__(self, rig):
        self.rig = rig
        self.ids = itertools.count(1000)
        self.allowed = []
        self.waiting = []
        """Each update that no later poll has confirmed, after the time at which it expires."""
        self.webhook = Webhook(self)
        self._last = self._poll = self._poller = None

    def push(self, kind, payload, *, even_if_unwanted=False):
        if even_if_unwanted or not self.allowed or kind in self.allowed:
            self._last = kind, payload
            life = {"callback_query": 150, "inline_query": 30}.get(kind, 24 * 3600)
            self.waiting.append((self.rig.now() + life, {"update_id": next(self.ids), kind: payload}))
            if self._poll and not self._poll.done():
                self._poll.set_result(None)
            self.webhook.deliver()

    def repeat(self):
        self.push(*self._last)

    def evict_poller(self):
        if self._poll and not self._poll.done():
            why = "Conflict: terminated by other getUpdates request; make sure that only one bot instance is running"
            self._poll.set_exception((Unavoidable if _has_hung_up(self._poller) else Refused)(409, why))

    async def get(self, params, request):
        if self.webhook.url:
            raise Refused(409, "Conflict: can't use getUpdates method while webhook is active")
        self.evict_poller()
        self.rig.ready |= bool(params.get("timeout"))
        self.allowed = params.get("allowed_updates", self.allowed)
        now, offset = self.rig.now(), params.get("offset", 0)
        self.waiting = [(end, update) for end, update in self.waiting if update["update_id"] >= offset and end > now]
        if not self.waiting and params.get("timeout"):
            self._poll, self._poller = asyncio.get_running_loop().create_future(), request
            with suppress(TimeoutError):
                await asyncio.wait_for(self._poll, params["timeout"])
        return [update for _, update in self.waiting[: params.get("limit", 100)]]

    def end_poll(self):
        """Answer the present poll now, as if its time had run out. False if there is none."""
        if not self._poll or self._poll.done():
            return False
        self._poll.set_result(None)
        return True
