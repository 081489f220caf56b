"""The chat to which a community's results go."""

from dataclasses import replace

from storage import Session, clubs

from .. import notices
from ..matches import views
from ..matches.stored import Status
from ..news import Change
from ..people import Chat
from ..store import Transaction
from .settings import Purpose

RESULT = "result"


async def results_chat(db: Session, source: Chat) -> Chat | None:
    """For results from `source`, and in its language."""
    chosen = await clubs.chats(db, source.community_key, Purpose.RESULTS)
    return next((replace(Chat.stored(c.chat, c.topic, c.community), language=source.language) for c in chosen), None)


async def follow(tx: Transaction, change: Change) -> None:
    """Post each result between members, unless its own board shows it in that very chat."""
    stored = change.new
    if not (change.ends and stored.status is Status.FINISHED) or stored.level or stored.chat.private:
        return
    chat = await results_chat(tx.session, replace(stored.chat, language=stored.language))
    if chat and not any(chat.is_same(views.chat_of(view)) for view in await views.of_match(tx.session, stored.id)):
        await notices.post(tx, RESULT, stored.id, chat)
