"""Dividing a platform's connections among the processes: Discord's shards, or Telegram's one poll."""

import asyncio
import logging
from collections import Counter
from collections.abc import AsyncGenerator, Sequence
from contextlib import suppress
from functools import partial
from typing import NamedTuple

from storage import Session, StorageError, outages, sharing

from .store import Store
from .uptime import LEASE_SECONDS

log = logging.getLogger(__name__)

_LOOK_SECONDS = 1.0


class Portion(NamedTuple):
    parts: int
    """How many there are in all."""
    mine: frozenset[int]


def quota(process: str, members: Sequence[str], holders: Sequence[str | None]) -> int:
    """An even share. Those who hold the most get the odd parts, so that few have to change hands."""
    held = Counter(holders)
    rank = sorted(members, key=lambda member: (-held[member], member)).index(process)
    each, odd = divmod(len(holders), len(members))
    return each + (rank < odd)


async def portions(store: Store, platform: str, parts: int) -> AsyncGenerator[Portion]:
    """This process's portion, at once and whenever it changes. There are at least this many parts."""
    if not store.db.shared:
        yield Portion(parts, frozenset(range(parts)))
        await asyncio.Event().wait()
    told = None
    try:
        while True:
            try:
                portion = await store.db.transact(partial(_settle, store, platform, parts), durable=False)
            except StorageError as error:
                # What is connected stays so, and can at least tell players why their taps fail.
                log.warning("the share of %s must wait: %s", platform, error)
            else:
                if portion != told:
                    yield (told := portion)
            await asyncio.sleep(_LOOK_SECONDS)
    finally:
        with suppress(StorageError):
            await store.db.transact(lambda session: sharing.leave_pool(session, platform, store.uptime.process))


async def _settle(store: Store, platform: str, parts: int, session: Session) -> Portion:
    me = store.uptime.process
    await session.lock(platform)
    members, holders = await sharing.join_pool(session, platform, me), await sharing.holders(session, platform)
    if len(holders) < parts or (len(holders) > parts and not any(holders)):
        await sharing.divide(session, platform, parts)
        holders = [None] * parts
    share = quota(me, members, holders)
    mine = [number for number, holder in enumerate(holders) if holder == me]
    free = [number for number, holder in enumerate(holders) if holder is None][: max(0, share - len(mine))]
    for number in mine[share:]:
        await sharing.set_holder(session, platform, number, None)
    for number in free:
        await sharing.set_holder(session, platform, number, me)
    if free and not await outages.is_down(session, platform):
        # Nobody has heard these players since the last holder fell silent. The adapter says when it does again.
        await outages.begin(session, platform, store.uptime.running() - LEASE_SECONDS)
    return Portion(len(holders), frozenset(mine[:share] + free))
