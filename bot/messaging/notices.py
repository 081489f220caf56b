"""Messages that the bot owes a chat, other than boards. They survive outages and restarts, as boards do.

A notice says only what it is about. The feature that owns its kind draws it when the chat's turn comes.
"""

import json
from collections.abc import Awaitable, Callable, Mapping

from bot.core.guests import is_guest
from bot.core.hooks import Hook
from bot.core.jobs import Job
from bot.core.people import Chat, platform_of
from bot.core.store import Store, Transaction
from storage import notices
from storage.notices import Notice as Notice

NOTICE_WORK = "notice"

on_notice_refused = Hook[Callable[[Store, Notice], Awaitable[None]]]()
"""Called with a notice whose chat is closed to the bot."""


def chat_of(notice: Notice) -> Chat:
    return Chat.stored(notice.chat, notice.topic, notice.community)


async def post(
    tx: Transaction,
    kind: str,
    subject: int,
    chat: Chat,
    *,
    player: str | None = None,
    detail: Mapping[str, object] | None = None,
    final: bool = True,
    after: float = 0,
) -> Notice:
    """Have a new message posted, `after` so many seconds. Unless `final`, it is kept for `update`."""
    where = (chat.key, chat.topic, chat.community_key)
    notice = Notice(0, kind, subject, *where, player, chat.language, json.dumps(detail or {}), final)
    await request_redraw(tx, notice := await notices.add(tx.session, notice), after)
    return notice


async def adopt(tx: Transaction, kind: str, subject: int, chat: Chat, player: str, message: str) -> None:
    """Keep a message that has already been posted, for a later `update`."""
    where = (chat.key, chat.topic, chat.community_key)
    await notices.add(tx.session, Notice(0, kind, subject, *where, player, chat.language, final=False, message=message))


async def update(
    tx: Transaction, notice: Notice, *, detail: Mapping[str, object] | None = None, final: bool = False
) -> None:
    """Change a kept notice, and have its message drawn again."""
    changed = notice._replace(detail=notice.detail if detail is None else json.dumps(detail), final=final)
    await notices.change(tx.session, notice, changed)
    await request_redraw(tx, notice)


async def request_redraw(tx: Transaction, notice: Notice, after: float = 0) -> None:
    """Have a notice sent as it is stored, `after` so many seconds. A guest has no chat, so theirs waits for a page."""
    if not is_guest(notice.chat):
        await tx.make_due(Job(f"{NOTICE_WORK}:{platform_of(notice.chat)}", notice.id), tx.uptime + after)


async def redraw_posted(tx: Transaction, *kinds: str) -> None:
    """Have each kept message of these kinds drawn again."""
    for kind in kinds:
        for notice in await notices.unfinished(tx.session, kind):
            if notice.message:
                await request_redraw(tx, notice)
