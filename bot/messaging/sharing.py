"""Allowances that several processes keep together, in the database."""

import asyncio
import json
import time
from contextlib import suppress

from bot.core import sharing
from bot.core.store import Store
from storage import StorageError
from storage import sharing as stored_sharing

from .chat_queue import History
from .rate_limits import burst_of

_HOLD_SECONDS = 6.0
"""A lane is held for no longer unless renewed, since the database may be away when its holder leaves."""


class SharedAllowance:
    """Meets `allowance.Allowance`."""

    def __init__(self, store: Store, platform: str, per_second: float) -> None:
        self._store = store
        self._platform = platform
        self._per_second = per_second

    async def reserve(self) -> float:
        burst = burst_of(self._per_second)
        return await sharing.reserve(self._store, self._platform, max(1, burst), self._per_second - burst) or 0


class SharedChatLock:
    """Meets `lane.Turnstile`. While the database is out of reach, each process goes by what it knows itself."""

    def __init__(self, store: Store, chat: str) -> None:
        self._store = store
        self._name = self.pseudonym(chat)

    def pseudonym(self, name: str) -> str:
        return self._store.db.secret.pseudonym(name)

    async def enter(self, known: History) -> History | None:
        now, me = time.time(), self._store.uptime.process
        try:
            state = await self._store.db.transact(
                lambda session: stored_sharing.enter_lane(session, self._name, me, now, now - _HOLD_SECONDS),
                durable=False,
            )
        except StorageError:
            return known
        if not state:
            return None if state is None else known
        return History(*json.loads(state)).shifted(asyncio.get_running_loop().time() - time.time())

    async def stay(self) -> None:
        while True:
            await asyncio.sleep(_HOLD_SECONDS / 3)
            with suppress(StorageError):
                await self._store.db.transact(
                    lambda session: stored_sharing.stay_in_lane(
                        session, self._name, self._store.uptime.process, time.time()
                    ),
                    durable=False,
                )

    async def leave(self, history: History) -> None:
        state = json.dumps(history.shifted(time.time() - asyncio.get_running_loop().time()))
        me = self._store.uptime.process
        with suppress(StorageError):
            await self._store.db.transact(
                lambda session: stored_sharing.leave_lane(session, self._name, me, state), durable=False
            )
