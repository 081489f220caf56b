"""Other processes' news, passed on to the listeners in this one."""

import asyncio
import logging

from bot.core.events import Commit
from bot.core.store import Store
from bot.features.match.model.rows import readable
from storage import StorageError, matches

log = logging.getLogger(__name__)


async def relay(store: Store) -> None:
    """Until it is cancelled. An announcement is its process's name, and then the ids of the matches that changed."""
    if not store.db.shared:
        return
    changed: set[int] = set()
    wake = asyncio.Event()

    def hear(announcement: str | None) -> None:
        process, *ids = announcement.split() if announcement else [None]
        if process != store.uptime.process:
            changed.update(store.news.watched([int(each) for each in ids if each] if announcement else None))
        if changed:
            wake.set()

    async with asyncio.TaskGroup() as tasks:
        tasks.create_task(store.db.listen(hear))
        while await wake.wait():
            match_id = changed.pop()
            try:
                for stored in readable([await matches.get(store.db.reader, match_id)]):
                    store.news.publish(Commit(None, {match_id: stored}, {}))
            except StorageError as error:
                log.warning("the news of match %d must wait: %s", match_id, error)
                changed.add(match_id)
                await asyncio.sleep(0.5)
            if not changed:
                wake.clear()
