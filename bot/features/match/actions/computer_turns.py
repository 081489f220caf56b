"""The computer's turns, which nobody's tap waits on."""

import logging
from collections.abc import Awaitable, Callable
from contextlib import suppress
from dataclasses import replace
from functools import partial

from bot.computer import Computer, ComputerFailed
from bot.core.clocks import MINUTE
from bot.core.hooks import Hook
from bot.core.jobs import Lease, job_handler
from bot.core.people import Actor
from bot.core.store import Store
from bot.engine import Event, Match, Refusal, Rolled
from bot.features.match.actions.deadlines import COMPUTER_WORK
from bot.features.match.actions.saving import NoSuchMatch, get_match, update_match
from bot.features.match.model.stored import COMPUTER_SEAT, Due, StoredMatch, Timer

from .turns import at_turn

log = logging.getLogger(__name__)

_RETRY_SECONDS = 5 * MINUTE

lesson_judges = Hook[Callable[[Computer, StoredMatch], Awaitable[Callable[[StoredMatch], StoredMatch]]]]()
"""The one function that judges a learner's waiting play, and returns the change that follows."""


def prepare(computer: Computer, stored: StoredMatch) -> None:
    """Have the engine load while its opponent is still moving, if it has left since their last turn."""
    if stored.level and stored.is_live:
        computer.prepare(stored.match.variant)


@job_handler(COMPUTER_WORK, awaited=True)
async def take_turns(lease: Lease, *, store: Store, computer: Computer) -> None:
    """Have the computer act in a match until it is a person's turn."""
    match_id = lease.job.subject
    # The player may be forgotten at any moment, and their games against the computer with them.
    with suppress(NoSuchMatch):
        stored = await get_match(store, match_id)
        while stored.level and stored.awaits_computer:
            lease.begin()
            try:
                if stored.awaits_coach:
                    (judge,) = lesson_judges
                    act = await judge(computer, stored)
                else:
                    event = await computer.decide(stored.match, COMPUTER_SEAT, stored.level)
                    act = partial(_apply, store, stored.match, event)
            except ComputerFailed as failure:
                log.error("the computer failed in match %d: %s", match_id, failure)
                retry = Due(Timer.RETRY, store.uptime.running() + _RETRY_SECONDS)
                await update_match(store, match_id, None, partial(replace, due=retry))
                return
            stored = await update_match(store, match_id, None, partial(_clearing_retry, act))


def _apply(store: Store, judged: Match, event: Event | None, stored: StoredMatch) -> StoredMatch:
    # The player may have conceded or made an offer while the computer thought.
    if stored.match != judged or not stored.is_live:
        return stored
    return stored.after(event or Rolled(COMPUTER_SEAT, stored.next_roll(store.dice)))


def _clearing_retry(act: Callable[[StoredMatch], StoredMatch], stored: StoredMatch) -> StoredMatch:
    """Apply a change, and clear the timer of an earlier failure."""
    stored = act(stored)
    return replace(stored, due=None) if stored.timer is Timer.RETRY else stored


async def retry(store: Store, actor: Actor, match_id: int) -> StoredMatch:
    """Ask the computer again now, after it failed."""

    def act(stored: StoredMatch, seat: int) -> StoredMatch:
        if stored.timer is not Timer.RETRY:
            raise Refusal("The computer is no longer stuck.")
        return replace(stored, due=None)

    return await at_turn(store, actor, match_id, None, act)
