"""What follows `nardbot restore`, once the bot runs again."""

from collections.abc import Awaitable, Callable

from storage.work import RESTORED

from .hooks import Hook
from .jobs import Lease, job_handler
from .store import Store, Transaction

on_restore = Hook[Callable[[Transaction], Awaitable[None]]]()
"""Called for a feature to redraw its lasting messages, which may show what is undone, or to close what is unsafe."""


@job_handler(RESTORED.kind)
async def follow_restore(lease: Lease, *, store: Store) -> None:
    async def act(tx: Transaction) -> None:
        for listener in on_restore:
            await listener(tx)

    await store.run(None, act)
