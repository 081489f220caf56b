"""Taking a turn: a player's steps, dice and cube, and the computer's turns."""

import logging
from collections.abc import Awaitable, Callable, Iterable
from contextlib import suppress
from dataclasses import replace
from functools import partial

from bot.computer import Computer, ComputerFailed
from bot.core.clocks import MINUTE
from bot.core.hooks import Hook
from bot.core.jobs import Lease, job_handler
from bot.core.people import Actor
from bot.core.store import Store, Transaction, action
from bot.engine import (
    Beavered,
    Doubled,
    Event,
    Illegal,
    Match,
    Passed,
    Phase,
    Played,
    Refusal,
    Rolled,
    Took,
    parse_play,
)
from bot.engine.errors import N_
from bot.engine.referee import add_step, add_steps, current_stage, require_turn, set_steps, undo_step
from bot.features.match.model.lesson import Check
from bot.features.match.model.stored import COMPUTER_SEAT, Due, StoredMatch, Timer
from bot.i18n.words import POINT_NAMES, without_small_words

from . import views
from .deadlines import COMPUTER_WORK
from .saving import NoSuchMatch, clock_time, get_match, save_match, update_match

WHOLE_PLAYS = 6
"""Up to this many distinct plays are offered whole, rather than step by step."""
_CHANGED = N_("Your play has changed since that button was shown. Look at the board, and press again.")

log = logging.getLogger(__name__)

_RETRY_SECONDS = 5 * MINUTE

lesson_judges = Hook[Callable[[Computer, StoredMatch], Awaitable[Callable[[StoredMatch], StoredMatch]]]]()
"""The one function that judges a learner's waiting play, and returns the change that follows."""


def seat_at(stored: StoredMatch, actor: Actor, turn: int | None = None) -> int:
    """Return the actor's seat. Refuses unless the match is live, and still at this turn."""
    seat = stored.seat_of(actor.id)
    if stored.is_waiting:
        raise Refusal("This match has not begun.")
    if not stored.is_live:
        raise Refusal("This match is over.")
    if turn is not None and turn != stored.match.turn:
        raise Refusal("That button is from an earlier turn.")
    return seat


async def at_turn(
    store: Store, actor: Actor, match_id: int, turn: int | None, act: Callable[[StoredMatch, int], StoredMatch]
) -> StoredMatch:
    """Change a live match as one of its players."""

    async def change(tx: Transaction) -> StoredMatch:
        stored = await get_match(tx, match_id)
        return await change_at_turn(tx, stored, seat_at(stored, actor, turn), act)

    return await store.run(actor, change)


async def change_at_turn(
    tx: Transaction, stored: StoredMatch, seat: int, act: Callable[[StoredMatch, int], StoredMatch]
) -> StoredMatch:
    """Apply a seat's act to a live match, unless a clock has run out."""
    if stored.clock and stored.clock.out_of_time(await clock_time(tx, stored)) is not None:
        raise Refusal("The clock has run out, so the match is over.")
    if stored.clock and seat == stored.match.game.to_act:
        # Whoever acts has the turn before them, by whatever way it came.
        return await save_match(tx, stored, act(replace(stored, clock=stored.clock.started(tx.uptime)), seat))
    return await save_match(tx, stored, act(stored, seat))


@action
async def hold_roll(tx: Transaction, actor: Actor, match_id: int) -> StoredMatch:
    """Have the actor asked before their next roll, although their dice usually roll themselves."""
    stored = await get_match(tx, match_id)
    seat = seat_at(stored, actor)
    if reason := stored.match.why_no_double(seat):
        raise Refusal(reason)
    return await save_match(
        tx, stored, stored.with_seat(seat, stored.seats[seat]._replace(holds_roll=True)), unseen=True
    )


async def roll(store: Store, actor: Actor, match_id: int, turn: int) -> StoredMatch:
    def act(stored: StoredMatch, seat: int) -> StoredMatch:
        return stored.after(Rolled(seat, stored.next_roll(store.dice)))

    return await at_turn(store, actor, match_id, turn, act)


async def use_cube(
    store: Store, actor: Actor, match_id: int, turn: int, event: type[Doubled | Took | Passed | Beavered]
) -> StoredMatch:
    """Double, take, pass or beaver. The turn names the offer: it holds one double, and a beaver changes the seat."""
    return await at_turn(store, actor, match_id, turn, lambda stored, seat: stored.after(event(seat)))


async def pick(store: Store, actor: Actor, match_id: int, turn: int, source: int) -> StoredMatch:
    """Choose the checker, to choose its destination next."""

    def act(stored: StoredMatch, seat: int) -> StoredMatch:
        match = stored.match
        require_turn(match, seat, Phase.MOVE)
        if all(step.source != source for step in match.tree.next_steps(match.game.steps)):
            raise Illegal("That checker has no legal move now.")
        return stored.showing(match, picked=source)

    return await at_turn(store, actor, match_id, turn, act)


async def step(store: Store, actor: Actor, match_id: int, turn: int, source: int, target: int) -> StoredMatch:
    def act(stored: StoredMatch, seat: int) -> StoredMatch:
        return _after_step(stored.showing(add_step(stored.match, seat, source, target)), actor)

    return await at_turn(store, actor, match_id, turn, act)


def with_steps(match: Match, seat: int, steps: Iterable[tuple[int, int]]) -> Match:
    """Return the match with these steps, each a source and a target, in place of the provisional ones."""
    wanted, kept = list(steps), match.game.steps
    if [step[:2] for step in kept] != wanted[: len(kept)]:
        match, kept = set_steps(match, seat, ()), ()
    return add_steps(match, seat, wanted[len(kept) :])


async def whole_play(
    store: Store, actor: Actor, match_id: int, turn: int, steps: Iterable[tuple[int, int]]
) -> StoredMatch:
    """Put a play in place of the provisional steps."""

    def act(stored: StoredMatch, seat: int) -> StoredMatch:
        return _after_step(stored.showing(with_steps(stored.match, seat, steps)), actor)

    return await at_turn(store, actor, match_id, turn, act)


async def undo(store: Store, actor: Actor, match_id: int, turn: int, *, whole: bool) -> StoredMatch:
    """Put a chosen checker down, or take back the last step, or the play that was entered whole."""

    def act(stored: StoredMatch, seat: int) -> StoredMatch:
        require_turn(stored.match, seat, Phase.MOVE)
        if stored.snapshot.picked is not None:
            return stored.showing(stored.match)
        match = undo_step(stored.match, seat)
        return stored.showing(set_steps(match, seat, ()) if whole else match)

    return await at_turn(store, actor, match_id, turn, act)


async def done(store: Store, actor: Actor, match_id: int, turn: int, steps: Iterable[tuple[int, int]]) -> StoredMatch:
    """End the turn with these steps, whatever the provisional ones are."""

    def act(stored: StoredMatch, seat: int) -> StoredMatch:
        return _after_play(stored, Played(seat, with_steps(stored.match, seat, steps).game.steps))

    return await at_turn(store, actor, match_id, turn, act)


async def done_in_chat(
    store: Store, actor: Actor, match_id: int, turn: int, shown: Iterable[tuple[int, int]]
) -> StoredMatch:
    """End the turn with its provisional steps, unless the pressed message shows some other whole play.

    A message that shows less is merely behind: the actor made the rest by its buttons, and each toast told the play.
    """

    def act(stored: StoredMatch, seat: int) -> StoredMatch:
        require_shown(stored.match, seat, shown)
        return _after_play(stored, Played(seat, stored.match.game.steps))

    return await at_turn(store, actor, match_id, turn, act)


def require_shown(match: Match, seat: int, shown: Iterable[tuple[int, int]]) -> None:
    """Refuse if these steps are a whole play, and the provisional ones do not come to the same."""
    stage = current_stage(with_steps(match, seat, shown))
    if match.tree.is_complete(stage) and stage != current_stage(match):
        raise Refusal(_CHANGED)


async def steps_shown(store: Store, actor: Actor, match_id: int, turn: int) -> list[tuple[int, int]]:
    """The steps on the board in the actor's chat, for a button that carries none. Refuses if that board is behind."""
    stored = await get_match(store, match_id)
    require_turn(stored.match, seat_at(stored, actor, turn), Phase.MOVE)
    here = [view for view in await views.of_match(store.db.reader, match_id) if view.chat == actor.chat.key]
    if not here or any(views.is_behind(view, stored) for view in here):
        raise Refusal(_CHANGED)
    return [step[:2] for step in stored.match.game.steps]


async def typed_play(store: Store, actor: Actor, match_id: int, turn: int, text: str) -> StoredMatch:
    """End the turn with a whole play in notation."""

    def act(stored: StoredMatch, seat: int) -> StoredMatch:
        require_turn(stored.match, seat, Phase.MOVE)
        return _after_play(
            stored, Played(seat, parse_play(stored.match.tree, without_small_words(text), POINT_NAMES).steps)
        )

    return await at_turn(store, actor, match_id, turn, act)


def _after_step(stored: StoredMatch, actor: Actor) -> StoredMatch:
    """End the turn if its play is complete and the actor has chosen not to press Done."""
    game = stored.match.game
    if actor.profile.quick_play and stored.match.tree.is_complete(current_stage(stored.match)):
        return _after_play(stored, Played(game.mover, game.steps))
    return stored


def _after_play(stored: StoredMatch, play: Played) -> StoredMatch:
    """Make a play. In a guided game it is instead left on the board, for the coach to judge."""
    played, lesson = stored.after(play), stored.lesson
    if lesson is None:
        return played
    if lesson.check is Check.DOUBTED and play.steps == stored.match.game.steps:
        raise Refusal("I have doubts about that play. Take it back, or play it anyway.")
    held = stored.showing(set_steps(stored.match, play.seat, play.steps))
    return replace(held, lesson=replace(lesson, check=Check.PENDING))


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
