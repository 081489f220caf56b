"""The chat to which a community's results go."""

import json
from collections.abc import Mapping
from dataclasses import replace

from storage import Session, clubs
from storage import notices as stored_notices

from .. import notices
from ..matches import views
from ..matches.pace import DAY
from ..matches.stored import Remark, Status
from ..news import Change
from ..people import Chat
from ..store import Store, Transaction
from .settings import Purpose, is_chat

RESULT = "result"
"""The kind of notice that is a match's line. It is kept, to be corrected if the result is taken back."""
LINE_KEPT = 90 * DAY
CHAT_LOST = "results-chat-lost"


async def results_chat(db: Session, source: Chat) -> Chat | None:
    """For results from `source`, and in its language."""
    chosen = await clubs.chats(db, source.community_key, Purpose.RESULTS)
    return next((replace(Chat.stored(c.chat, c.topic, c.community), language=source.language) for c in chosen), None)


async def follow(tx: Transaction, change: Change) -> None:
    """Post each result between members, unless its own board shows it in that very chat."""
    stored = change.new
    has_result = stored.status is Status.FINISHED or stored.remark is Remark.OVERTIME
    if not (change.ends and has_result) or stored.level or stored.chat.private:
        return
    source = replace(stored.chat, language=stored.language)
    chat = await results_chat(tx.session, source)
    if chat and not any(chat.is_same(views.chat_of(view)) for view in await views.of_match(tx.session, stored.id)):
        await notices.post(tx, RESULT, stored.id, chat, detail=_from(source), final=False)


async def copy(
    tx: Transaction, kind: str, subject: int, source: Chat, detail: Mapping[str, object] | None = None
) -> None:
    """Post a notice in the results chat too, unless that is the `source`, which has it already."""
    chat = await results_chat(tx.session, source)
    if chat and not chat.is_same(source):
        await notices.post(tx, kind, subject, chat, detail={**(detail or {}), **_from(source)})


async def correct_line(tx: Transaction, match_id: int) -> None:
    for line in await stored_notices.about(tx.session, RESULT, match_id):
        await notices.update(tx, line, final=True)


async def note_refusal(store: Store, notice: notices.Notice) -> None:
    """If it is the results chat that has refused a notice, stop using it, and say so where the result came from."""

    async def act(tx: Transaction) -> None:
        await tx.session.lock(notice.community)
        for chosen in await clubs.chats(tx.session, notice.community, Purpose.RESULTS):
            if is_chat(chosen, notices.chat_of(notice)):
                await clubs.remove_chat(tx.session, chosen)
                chat = replace(Chat.stored(source[0], source[1], notice.community), language=notice.language)
                await notices.post(tx, CHAT_LOST, 0, chat)

    if source := json.loads(notice.detail).get("results_from"):
        await store.run(None, act)


def _from(source: Chat) -> dict[str, object]:
    return {"results_from": (source.key, source.topic)}
