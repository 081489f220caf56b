"""Whether a typed play answers a puzzle or is meant for a match.

A move cannot be taken back, so a play that could be meant for either is refused.
"""

from collections.abc import Awaitable, Callable
from typing import TypeVar

from bot.core.clocks import DAY
from bot.core.people import Actor
from bot.core.store import Store
from bot.engine import Match, Refusal, parse_play
from bot.features.match.actions.queries import open_here
from bot.features.match.model.snapshot import steps_word
from bot.features.match.model.stored import StoredMatch
from bot.i18n.words import POINT_NAMES, without_small_words
from storage import Session, StorageError, puzzles
from storage.puzzles import PuzzleRow, Shown

Row = TypeVar("Row")


async def own_puzzle_shown(store: Store, actor: Actor) -> PuzzleRow | None:
    """The actor's own unanswered puzzle, if it is the newest thing before them here."""
    shown = await _newest_shown(store, actor)
    return await puzzles.get(store.reader, shown.puzzle_id) if shown and shown.puzzle_id else None


async def groups_puzzle_shown(
    store: Store, actor: Actor, prefix: str, find: Callable[[Session, str], Awaitable[Row]]
) -> Row | None:
    """The same for a group's puzzle whose link is this prefix and a code. `find` refuses one that has closed."""
    shown = await _newest_shown(store, actor)
    if not (shown and shown.link and shown.link.startswith(prefix)):
        return None
    try:
        return await find(store.reader, shown.link.removeprefix(prefix))
    except StorageError:
        raise
    except Refusal:
        return None


async def answer_word(store: Store, actor: Actor, match: Match, text: str) -> str:
    """The word for a play that is typed as a puzzle's answer."""
    try:
        if not match.game.dice:
            raise Refusal("This is a cube decision, so answer with its buttons.")
        return steps_word(parse_play(match.tree, without_small_words(text), POINT_NAMES).steps)
    except Refusal as reason:
        if await _live_here(store, actor) is None:
            raise
        raise Refusal("In the puzzle: {reason} To play in your match, send /board first.", reason=reason) from None


async def require_match_is_newest(store: Store, actor: Actor) -> None:
    """Refuse a play for the actor's match while a puzzle that cannot take it is newer."""
    if live := await _live_here(store, actor):
        shown = await puzzles.last_shown(store.reader, actor.id, actor.chat.key)
        if max(shown.shown_at if shown else 0, await _daily_set_at(store, actor)) > _last_touched(live):
            raise Refusal("The puzzle here takes no typed play now. To play in your match, send /board first.")


async def _newest_shown(store: Store, actor: Actor) -> Shown | None:
    shown = await puzzles.last_shown(store.reader, actor.id, actor.chat.key)
    live = await _live_here(store, actor) if shown else None
    return None if shown and live and _last_touched(live, actor.id) >= shown.shown_at else shown


async def _live_here(store: Store, actor: Actor) -> StoredMatch | None:
    return next((stored for stored in await open_here(store, actor.id, actor.chat) if stored.is_live), None)


def _last_touched(stored: StoredMatch, player: str | None = None) -> float:
    """When this player, or else either, last acted in a match."""
    return max(stored.created_at, *(seat.touched for seat in stored.seats if player in (None, seat.player)))


async def _daily_set_at(store: Store, actor: Actor) -> float:
    """When the open daily puzzle of this chat and topic was posted, or 0."""
    daily = None if actor.chat.private else await puzzles.latest_daily_in(store.db.reader, actor.chat.key)
    is_here = daily and daily.solution is None and daily.topic == actor.chat.topic
    return min(daily.closes_at - DAY, store.uptime.now()) if daily and is_here else 0
