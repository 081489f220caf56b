"""Where advice is allowed, and what it costs. The guard is a courtesy: any other program would give the same advice."""

from collections.abc import Sequence
from dataclasses import replace

from bot.core.people import Actor
from bot.core.store import Store, Transaction, action
from bot.engine import Match, Refusal, Variant
from bot.engine.referee import current_stage
from bot.features.match.actions.queries import open_here, open_of
from bot.features.match.actions.saving import change_match
from bot.features.match.actions.turns import seat_at
from bot.features.match.model.stored import StoredMatch


async def own_game(store: Store, actor: Actor, variant: Variant | None) -> StoredMatch:
    """The actor's game against the computer here, at a decision of theirs."""
    live = [stored for stored in await open_here(store, actor.id, actor.chat) if stored.is_live]
    # The first is the match that the player is looking at, so a hint must not quietly mark another.
    stored = next((stored for stored in live if variant in (None, stored.match.variant)), None)
    if stored is None:
        raise Refusal("You have no game against the computer here. Start one with /play, or give a position.")
    return advisable(stored, actor)


def advisable(stored: StoredMatch, actor: Actor, turn: int | None = None) -> StoredMatch:
    """Refuses unless it is the actor's game against the computer, at a decision of theirs in this turn."""
    seat_at(stored, actor, turn)
    if not stored.level:
        raise _not_against_people()
    if stored.between_games:
        raise Refusal("This game is over.")
    if stored.awaits_computer:
        raise Refusal("It is not your turn.")
    return stored


async def refuse_against_people(store: Store, actor: Actor, asked: Match) -> None:
    """If one of the actor's matches against a person stands at this position, with whatever dice."""
    if any(not stored.level for stored in await _standing_at(store, actor, asked)):
        raise _not_against_people()


async def at_stake(store: Store, actor: Actor, asked: Match) -> list[StoredMatch]:
    """The actor's games in which advice on this decision would make a win unrated."""
    return [
        stored
        for stored in await _standing_at(store, actor, asked)
        if stored.level and win_counts(stored) and not _is_another_roll(stored.match, asked)
    ]


def win_counts(stored: StoredMatch) -> bool:
    return not (stored.hinted or stored.friendly)


@action
async def mark_hinted(tx: Transaction, actor: Actor, match_ids: Sequence[int]) -> None:
    for match_id in match_ids:
        await change_match(tx, match_id, lambda stored: replace(stored, hinted=True) if stored.is_live else stored)


async def _standing_at(store: Store, actor: Actor, asked: Match) -> list[StoredMatch]:
    position = asked.game.position
    return [
        stored
        for stored in await open_of(store.db.reader, actor.id)
        if stored.is_live
        and stored.match.variant.contact is asked.variant.contact
        and {position, position.flipped()} & {stored.match.game.position, current_stage(stored.match)[0]}
    ]


def _is_another_roll(live: Match, asked: Match) -> bool:
    """Such as the opening position with other dice, which tells nothing of the play that is to be made."""
    dice = live.game.dice
    return bool(dice) and asked.game.position == live.game.position and set(asked.game.dice or ()) != set(dice or ())


def _not_against_people() -> Refusal:
    return Refusal("There are no hints in a live match against a person. Use /review when it is over.")
