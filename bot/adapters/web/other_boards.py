"""The boards that a player's buttons are likely to lead to, for a window that no button can send elsewhere."""

from bot.i18n.language import Language
from bot.i18n.text import Text, joined, user_text
from bot.play import studies
from bot.play.matches import finding
from bot.play.matches.stored import StoredMatch
from bot.play.store import Store
from bot.presentation.phrases import seat_names
from bot.presentation.scenes import title_of
from bot.presentation.state import Json, words

_RECENT_REVIEWS = 3


async def boards_of(store: Store, player: str, t: Language) -> Json:
    """The name and label of each live match, of the latest reviews, and of the open puzzle."""
    live = [stored for stored in await finding.open_of(store.db.reader, player) if stored.is_live]
    boards = [(str(stored.id), _label(stored, player, t)) for stored in live]
    for name, match_id in await studies.recent_reviews(store, player, _RECENT_REVIEWS):
        reviewed = _label(await store.load(match_id), player, t) if match_id else t.text("your file")
        boards.append((name, t.text("Review: {game}", game=reviewed)))
    if puzzle := await studies.open_puzzle(store, player):
        boards.append((puzzle, t.text("Puzzle")))
    return {"boards": [(name, words(label)) for name, label in boards]}


def _label(stored: StoredMatch, player: str, t: Language) -> Text:
    opponent = seat_names(stored, t)[1 - stored.seat_of(player)]
    return joined(user_text(opponent), title_of(stored.match, t), by=" · ")
