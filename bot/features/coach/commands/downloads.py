"""Fetching a file that came with a command, and reading it in a child process."""

from collections.abc import Callable
from typing import TypeVar

from bot.core import sharing
from bot.core.child_jobs import ChildJobs
from bot.core.store import Store
from bot.engine import Refusal
from bot.formats import check_size
from bot.formats.files import PACKED_SUFFIXES
from bot.messaging.context import Context
from bot.messaging.platform import DeliveryFailed, Upload

_Content = TypeVar("_Content")


def is_position_file(upload: Upload) -> bool:
    return upload.name.lower().endswith(".xgp")


async def read_attached(
    ctx: Context, upload: Upload, store: Store, jobs: ChildJobs, read: Callable[[bytes], _Content]
) -> _Content:
    """What `read` makes of a file. Its name serves only to refuse it before the download."""
    check_size(upload.size, packed=upload.name.lower().endswith(PACKED_SUFFIXES))
    try:
        data = await upload.read()
    except DeliveryFailed:
        raise Refusal("I could not download that file. Please send it again.") from None
    async with sharing.job_slot(store, ctx.actor.id):
        return await jobs.run(ctx.actor.id, read, data)
