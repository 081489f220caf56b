"""The boards that a player's buttons are likely to lead to, for a window that no button can send elsewhere."""

from bot.core.store import Store
from bot.features.coach.actions import studies
from bot.features.match.actions import queries
from bot.features.match.actions.saving import get_match
from bot.features.match.model.stored import StoredMatch
from bot.features.match.screens.phrases import seat_names
from bot.features.match.screens.scenes import title_of
from bot.features.match.screens.web_parts import Json, words
from bot.features.puzzle.actions import deck
from bot.i18n.language import Language
from bot.i18n.text import Text, joined, user_text

_RECENT_REVIEWS = 3


async def boards_of(store: Store, player: str, t: Language) -> Json:
    """The name and label of each live match, of the latest reviews, and of the open puzzle."""
    live = [stored for stored in await queries.open_of(store.db.reader, player) if stored.is_live]
    boards = [(str(stored.id), _label(stored, player, t)) for stored in live]
    for name, match_id in await studies.recent_reviews(store, player, _RECENT_REVIEWS):
        reviewed = _label(await get_match(store, match_id), player, t) if match_id else t.text("your file")
        boards.append((name, t.text("Review: {game}", game=reviewed)))
    if puzzle := await deck.open_puzzle_name(store, player):
        boards.append((puzzle, t.text("Puzzle")))
    return {"boards": [(name, words(label)) for name, label in boards]}


def _label(stored: StoredMatch, player: str, t: Language) -> Text:
    opponent = seat_names(stored, t)[1 - stored.seat_of(player)]
    return joined(user_text(opponent), title_of(stored.match, t), by=" · ")
