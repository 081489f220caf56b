"""A finished review as one player sees it."""

from typing import NamedTuple

from bot.computer import Review
from bot.engine import Refusal, Variant
from bot.i18n.language import Language
from bot.play import profiles, uploads
from bot.play.people import LOCAL
from bot.play.reviews import ReviewRow
from bot.play.store import Store

from .phrases import DISCS, seat_names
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
    shares_device: bool = False
    """Whether both players were at one device, and so read the review together."""

    def filters(self, t: Language) -> dict[int, str]:
        """The seats whose errors can be seen apart from the other's, with their labels."""
        named = {seat: t("{name} only", name=f"{DISCS[seat]} {self.names[seat]}") for seat in (0, 1)}
        if self.own_seat is None:
            return named
        return (named if self.shares_device else {}) | {self.own_seat: t("My errors only")}


async def studied_by(store: Store, player: str, row: ReviewRow, t: Language) -> Studied:
    review = Review.from_json(row.result or "")
    if row.match_id:
        stored = await store.load(row.match_id)
        variant, names = stored.match.variant, seat_names(stored, t)
        seat = stored.seat_of(player) if player in stored.players else None
        plates, together = await plate_names(store, stored, t), stored.chat.platform == LOCAL and not stored.level
        return Studied(row.id, review, variant, names, plates, seat, bool(stored.level), shares_device=together)
    record, slips = uploads.reading_of(row)
    named = uploads.seat_named(record, await profiles.stored_profile(store, player))
    return Studied(row.id, review, record.start.variant, record.names, record.names, named, slips=slips)
