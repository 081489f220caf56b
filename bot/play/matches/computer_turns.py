"""The computer's turns, which nobody's tap waits on."""

import logging
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from functools import partial

from bot.computer import Computer, ComputerFailed
from bot.engine import Event, Match, Refusal, Rolled

from ..people import Actor
from ..store import NoSuchMatch, Store
from ..work import Lease
from . import coaching
from .pace import MINUTE
from .stored import COMPUTER_SEAT, Due, Duty, StoredMatch
from .turns import at_turn

log = logging.getLogger(__name__)

_RETRY_SECONDS = 5 * MINUTE


async def take_turns(store: Store, computer: Computer, lease: Lease) -> None:
    """Have the computer act in a match until it is a person's turn."""
    match_id = lease.job.subject
    # The player may be forgotten at any moment, and their games against the computer with them.
    with suppress(NoSuchMatch):
        stored = await store.load(match_id)
        while stored.level and stored.awaits_computer:
            lease.begin()
            try:
                if stored.awaits_coach:
                    act = await coaching.check(computer, stored)
                else:
                    event = await computer.decide(stored.match, COMPUTER_SEAT, stored.level)
                    act = partial(_apply, store, stored.match, event)
            except ComputerFailed as failure:
                log.error("the computer failed in match %d: %s", match_id, failure)
                retry = Due(Duty.RETRY, store.uptime.running() + _RETRY_SECONDS)
                await store.change(match_id, None, partial(replace, due=retry))
                return
            stored = await store.change(match_id, None, partial(_unstuck, act))


def _apply(store: Store, pondered: Match, event: Event | None, stored: StoredMatch) -> StoredMatch:
    # The player may have conceded or made an offer while the computer thought.
    if stored.match != pondered or not stored.is_live:
        return stored
    return stored.after(event or Rolled(COMPUTER_SEAT, stored.next_roll(store.dice)))


def _unstuck(act: Callable[[StoredMatch], StoredMatch], stored: StoredMatch) -> StoredMatch:
    stored = act(stored)
    return replace(stored, due=None) if stored.duty is Duty.RETRY else stored


async def retry(store: Store, actor: Actor, match_id: int) -> StoredMatch:
    """Ask the computer again now, after it failed."""

    def act(stored: StoredMatch, seat: int) -> StoredMatch:
        if stored.duty is not Duty.RETRY:
            raise Refusal("The computer is no longer stuck.")
        return replace(stored, due=None)

    return await at_turn(store, actor, match_id, None, act)
