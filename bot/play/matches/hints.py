"""Where advice is allowed, and what it costs."""

from dataclasses import replace

from bot.engine import Match, Refusal, Variant
from bot.engine.turn import current_stage

from ..people import Actor
from ..store import Store
from .finding import open_here, open_of
from .stored import StoredMatch


async def own_game(store: Store, actor: Actor, variant: Variant | None) -> StoredMatch:
    """The actor's game against the computer here, at a decision of theirs."""
    live = [stored for stored in await open_here(store, actor.id, actor.chat) if stored.is_live]
    # The first is the match that the player is looking at, so a hint must not quietly mark another.
    stored = next((stored for stored in live if variant in (None, stored.match.variant)), None)
    if stored is None:
        raise Refusal("You have no game against the computer here. Start one with /play, or give a position.")
    if not stored.level:
        raise _not_against_people()
    if stored.awaits_computer:
        raise Refusal("It is not your turn.")
    return stored


async def games_at(store: Store, actor: Actor, asked: Match) -> list[StoredMatch]:
    """The actor's games against the computer that stand at this position. Refuses if one against a person does."""
    position = asked.game.position
    found = [
        stored
        for stored in await open_of(store.db.reader, actor.id)
        if stored.is_live
        and {position, position.flipped()} & {stored.match.game.position, current_stage(stored.match)[0]}
    ]
    if any(not stored.level for stored in found):
        raise _not_against_people()
    return found


async def mark_hinted(store: Store, match_id: int) -> None:
    await store.change(match_id, None, lambda stored: replace(stored, hinted=True) if stored.is_live else stored)


def _not_against_people() -> Refusal:
    return Refusal("There are no hints in a live match against a person. Use /review when it is over.")
