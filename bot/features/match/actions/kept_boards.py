"""Remembering where a group was shown a match's last board, so that it is corrected if the result is taken back."""

from bot.core.cleanup import on_cleanup
from bot.core.clocks import DAY
from bot.core.store import Transaction
from bot.features.match.model.stored import StoredMatch
from bot.messaging import notices
from storage import Session, matches
from storage import notices as stored_notices
from storage.matches import ViewRow

from .views import chat_of

KEPT_BOARD = "kept-board"
"""The kind of notice that takes a message over from its view."""
_KEPT_FOR = 30 * DAY


async def end_view(db: Session, view: ViewRow, stored: StoredMatch) -> None:
    """Remove a view that has shown its match's end."""
    await matches.remove_view(db, view.id)
    if view.message and view.seat is None and stored.has_begun and not (chat_of(view).private or stored.taken_back):
        kept = notices.Notice(0, KEPT_BOARD, stored.id, view.chat, view.topic, view.community, final=False)
        await stored_notices.add(db, kept._replace(message=view.message))


def view_of(kept: notices.Notice, stored: StoredMatch) -> ViewRow:
    return ViewRow(0, stored.id, kept.chat, kept.topic, kept.community, None, stored.match.number, kept.message)


async def correct(tx: Transaction, match_id: int) -> None:
    """Have a match's kept boards drawn once more."""
    for kept in await stored_notices.about(tx.session, KEPT_BOARD, match_id):
        await notices.update(tx, kept, final=True)


@on_cleanup.add()
async def drop_old_boards(tx: Transaction) -> None:
    await stored_notices.drop_of_old_matches(tx.session, KEPT_BOARD, tx.now - _KEPT_FOR)
