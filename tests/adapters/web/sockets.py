"""A page without a browser: it signs in, sends orders, and keeps what it is told."""

import asyncio
import itertools
import json

from tests.patience import PATIENCE


def said(words):
    return "".join(run if isinstance(run, str) else run[0] for run in words)


class Socket:
    _ids = itertools.count()

    def __init__(self, socket, token):
        self.socket, self.token = socket, token
        self.heard, self.happenings, self.parts = [], [], {}

    @classmethod
    async def open(cls, client, token, match=1, **hello):
        page = cls(await client.ws_connect("/socket"), token)
        await page.socket.send_json({"token": token, "match": match, **hello})
        await page.hear()
        return page

    @property
    def state(self):
        return self.parts["state"]

    @property
    def close_reason(self):
        return said(self.parts.get("closeReason", ()))

    @property
    def labels(self):
        return [action["label"] for action in self.state["actions"]]

    async def hear(self):
        text = await asyncio.wait_for(self.socket.receive_str(), PATIENCE)
        self.heard.append(text)
        self.parts |= (message := json.loads(text))
        self.happenings += message.get("state", {}).get("happenings", ())
        return message

    async def order(self, do, **details):
        """The refusal, if there is one. By its answer the page has also heard all that came before."""
        order = {"id": f"t.{next(self._ids)}", "do": do, "turn": self.state["turn"], **self._offered(do), **details}
        await self.socket.send_json(order)
        while "answer" not in (message := await self.hear()) and "closeReason" not in message:
            pass
        return said(message.get("answer", {}).get("refusal", ())) or self.close_reason

    def _offered(self, do):
        """The digest of the cost, which a page sends back with an order to give up."""
        orders = (action["order"] for action in self.state["actions"])
        return next(({"shown": each["shown"]} for each in orders if each["do"] == do and "shown" in each), {})

    async def catch_up(self):
        await self.order("why", source=0)
        return self.parts.get("state")

    async def press(self, label):
        await self.catch_up()
        (order,) = (action["order"] for action in self.state["actions"] if action["label"].startswith(label))
        return await self.order(**order)
