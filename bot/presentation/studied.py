"""A finished review as one player sees it."""

from typing import NamedTuple

from bot.computer import Review
from bot.engine import Refusal, Variant
from bot.i18n.language import Language
from bot.play import profiles, uploads
from bot.play.reviews import ReviewRow
from bot.play.store import Store

from .phrases import seat_names
from .plates import plate_names


class Studied(NamedTuple):
    id: int
    review: Review
    variant: Variant
    names: tuple[str, str]
    plates: tuple[str, str]
    """The names for pictures."""
    own_seat: int | None
    """In a file, that of the player with the reader's name, if there is one. None for a club's match of others."""
    against_computer: bool = False
    slips: tuple[Refusal, ...] = ()


async def studied_by(store: Store, player: str, row: ReviewRow, t: Language) -> Studied:
    review = Review.from_json(row.result or "")
    if row.match_id:
        stored = await store.load(row.match_id)
        variant, names = stored.match.variant, seat_names(stored, t)
        seat = stored.seat_of(player) if player in stored.players else None
        return Studied(row.id, review, variant, names, await plate_names(store, stored, t), seat, bool(stored.level))
    record, slips = uploads.reading_of(row)
    named = uploads.seat_named(record, await profiles.stored_profile(store, player))
    return Studied(row.id, review, record.start.variant, record.names, record.names, named, slips=slips)
