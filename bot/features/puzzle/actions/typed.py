"""Whether a typed play is meant for a puzzle or for a match. A move cannot be taken back, so in doubt it is refused."""

from bot.core.clocks import DAY
from bot.core.people import Actor
from bot.core.store import Store
from bot.engine import Refusal, parse_play
from bot.features.match.actions.queries import open_here
from bot.features.match.model.snapshot import steps_word
from bot.features.match.model.stored import StoredMatch
from bot.i18n.words import POINT_NAMES, without_small_words
from storage import dailies, puzzles
from storage.puzzles import PuzzleRow

from .deck import match_of


async def typed_answer(store: Store, actor: Actor, text: str) -> tuple[PuzzleRow, str] | None:
    """The puzzle that a typed play answers, and the answer's word. None if it is meant for a match."""
    db = store.db.reader
    live = next((stored for stored in await open_here(store, actor.id, actor.chat) if stored.is_live), None)
    shown = await puzzles.last_shown(db, actor.id, actor.chat.key)
    if shown and shown.puzzle_id and not (live and _last_touched(live, actor.id) >= shown.shown_at):
        asked = await puzzles.get(db, shown.puzzle_id)
        if asked and text and (match := match_of(asked)).game.dice:
            try:
                return asked, steps_word(parse_play(match.tree, without_small_words(text), POINT_NAMES).steps)
            except Refusal as reason:
                if live is None:
                    raise
                raise Refusal(
                    "In the puzzle: {reason} To play in your match, send /board first.", reason=reason
                ) from None
        if live and text:
            raise _puzzle_is_newer()
    if live and text and max(shown.shown_at if shown else 0, await _daily_set_at(store, actor)) > _last_touched(live):
        raise _puzzle_is_newer()
    return None


def _last_touched(stored: StoredMatch, player: str | None = None) -> float:
    """By this player, or by either."""
    return max(stored.created_at, *(seat.touched for seat in stored.seats if player in (None, seat.player)))


async def _daily_set_at(store: Store, actor: Actor) -> float:
    daily = None if actor.chat.private else await dailies.latest_in(store.db.reader, actor.chat.key)
    is_here = daily and daily.solution is None and daily.topic == actor.chat.topic
    return min(daily.closes_at - DAY, store.uptime.now()) if daily and is_here else 0


def _puzzle_is_newer() -> Refusal:
    return Refusal("The puzzle here takes no typed play now. To play in your match, send /board first.")
