"""The whole bot with its web board listening, under the platforms that live in memory."""

import asyncio
import hmac
import json
import re
from urllib.parse import urlencode

from bot.config import Settings
from tests.patience import PATIENCE
from tests.ports import free_port
from tests.world import World, start_match

BOT_TOKEN = "1234:not-a-real-token"


def signed(fields, token=BOT_TOKEN):
    """initData, as Telegram makes it."""
    lines = "\n".join(f"{key}={value}" for key, value in sorted(fields.items()))
    secret = hmac.digest(b"WebAppData", token.encode(), "sha256")
    return urlencode({**fields, "hash": hmac.new(secret, lines.encode(), "sha256").hexdigest()})


def init_data(user, now, token=BOT_TOKEN, **more):
    fields = {
        "user": json.dumps({"id": user, "first_name": "A", "language_code": "en", "allows_write_to_pm": True}),
        "auth_date": int(now),
    }
    return signed(fields | {"signature": "c2lnbmVk"} | more, token)


class Site(World):
    def __init__(self, database):
        super().__init__(database)
        port = free_port()
        self.origin = f"http://127.0.0.1:{port}"
        self.settings = Settings(
            database=self.settings.database,
            web_url=self.origin,
            web_listen=f"127.0.0.1:{port}",
            telegram_token=BOT_TOKEN,
        )
        # Seat 0 wins the opening throw with 3-1. The next rolls are 6-5 and 4-2.
        self.dice.script = [(3, 1), (6, 5), (4, 2)]
        self.ann, self.bob, self.eve = map(self.user, ("ann", "bob", "eve"))

    async def __aenter__(self):
        await super().__aenter__()
        self.web = self.app.web_adapter()
        serving = asyncio.create_task(self.web.run())
        self._stack.push_async_callback(asyncio.wait_for, serving, PATIENCE)
        self._stack.push_async_callback(self.web.close)
        await asyncio.wait_for(self.web.listening.wait(), PATIENCE)
        return self

    async def start(self, words=""):
        await start_match(self.ann, self.bob, words)

    async def link(self, user):
        return re.search(r"http\S+", (await user.press("Open board")).said)[0]
