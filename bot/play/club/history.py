"""Pages of matches: a community's in progress, and finished ones."""

from typing import NamedTuple

from bot.engine import Refusal
from storage import history
from storage.matches import MatchRow

from ..matches.rows import readable
from ..matches.stored import StoredMatch
from ..people import Chat
from ..store import Store


class Page(NamedTuple):
    matches: list[StoredMatch]
    has_more: bool


async def live_in(store: Store, chat: Chat, page: int, size: int, *, other_than: str) -> Page:
    """In all of this chat's community, without one player's."""
    return _page(await history.live_in(store.db.reader, chat.community_key, other_than, page * size, size + 1), size)


async def finished(store: Store, chat: Chat, player: str | None, page: int, size: int) -> Page:
    """A player's, or with None the community's. A group sees only what was played in its own community."""
    db, community, window = store.db.reader, chat.community_key, (page * size, size + 1)
    if player is None:
        return _page(await history.finished_in(db, community, *window) if community else [], size)
    return _page(await history.finished_of(db, player, community or None, *window), size)


def require_readable(stored: StoredMatch, player: str, chat: Chat) -> None:
    """A match that has been played is open to its players, and within its own community to everyone."""
    if chat.private or chat.community_key != stored.chat.community_key:
        stored.seat_of(player)
    if not (stored.has_ended and stored.has_begun):
        raise Refusal("Finish this match first.")


def _page(rows: list[MatchRow], size: int) -> Page:
    return Page(readable(rows[:size]), len(rows) > size)
