"""The web board's public address, which a tunnel changes while the bot runs."""

import asyncio
from collections.abc import AsyncIterator

from bot.core.tasks import is_set_within


class WebAddress:
    """Holds the address. Read `current` whenever a link is made, and never keep it."""

    def __init__(self, current: str | None = None, *, is_lasting: bool = True) -> None:
        self.current = current
        """It ends in a slash. None while there is no web board."""
        self.is_lasting = is_lasting
        """False for a tunnel's, to which Telegram's main Mini App cannot be tied."""
        self._changed = asyncio.Event()

    def change(self, address: str | None) -> None:
        if address != self.current:
            self.current = address
            self._changed.set()
            self._changed = asyncio.Event()

    async def changes_within(self, seconds: float) -> bool:
        return await is_set_within(self._changed, seconds)

    async def follow(self) -> AsyncIterator[str | None]:
        """Yield the address now, and again after each change. A slow reader gets only the newest."""
        while True:
            changed = self._changed
            yield self.current
            await changed.wait()
