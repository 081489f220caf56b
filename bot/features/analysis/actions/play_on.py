"""Playing on against the computer from a set position."""

from dataclasses import replace

from bot.computer import Computer, Level
from bot.core.people import Actor
from bot.core.store import Store, Transaction
from bot.engine import Match
from bot.engine.match import check_length
from bot.engine.referee import with_seats_swapped
from bot.features.coach.actions import guard
from bot.features.coach.model.positions import position_code, position_of, require_open
from bot.features.lobby.actions import challenges
from bot.features.match.actions.giving_up import Cost
from bot.features.match.actions.queries import open_of
from bot.features.match.model.stored import COMPUTER_SEAT, StoredMatch
from bot.features.match.model.terms import Terms


async def play_on(
    store: Store,
    computer: Computer,
    actor: Actor,
    match: Match,
    consent: int = 0,
    giving_up: int | None = None,
) -> StoredMatch:
    """Start an unrated match from a position, with the actor on the side that is to act.

    It starts beside their other matches. Raises WouldUnrate, or AlreadyPlaying if they are playing on from another
    position here, and are not `giving_up` that match. Then nothing has changed.
    """
    require_open(start := start_of(match))
    if start.length:
        check_length(start.variant, start.length)
    helped = await guard.check(store, actor.id, start, consent)
    if refusal := await computer.unavailable(start.variant):
        raise refusal

    async def act(tx: Transaction) -> StoredMatch:
        if giving_up and any(old.start and old.id == giving_up for old in await open_of(tx.session, actor.id)):
            await challenges.give_up(tx, actor, Cost(giving_up).digest)
        await guard.unrate(tx, helped)
        terms = Terms(start.variant, start.length, friendly=True)
        return await challenges.seat_computer(tx, actor, terms, Level.HARD, start=start)

    return await store.run(actor, act)


def start_of(match: Match) -> Match:
    """The first state of a match that plays on from a position. It keeps only what the position's code holds."""
    start = replace(position_of(position_code(match)), turn=1)
    return with_seats_swapped(start) if start.game.to_act == COMPUTER_SEAT else start
