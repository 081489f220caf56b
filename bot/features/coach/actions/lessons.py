"""The coach in a guided game: a hint, a look at each play before it counts, and taking one back."""

from collections.abc import Callable, Iterable
from dataclasses import replace
from functools import partial

from bot.computer import Computer, RankedPlay
from bot.computer.reasons import reasons
from bot.computer.review import BLUNDER
from bot.core import sharing
from bot.core.people import Actor
from bot.core.store import Store
from bot.core.tasks import in_thread
from bot.engine import Match, Played, Refusal
from bot.engine.referee import current_stage, with_game
from bot.features.match.actions.computer_turns import lesson_judges
from bot.features.match.actions.saving import get_match
from bot.features.match.actions.turns import at_turn, require_shown
from bot.features.match.model.lesson import LEARNER, Advice, Check, Lesson
from bot.features.match.model.stored import StoredMatch

from . import hints

_MOST_REASONS = 2


async def hint(store: Store, computer: Computer, actor: Actor, match_id: int, turn: int) -> StoredMatch:
    """Show the best play on the board itself, with the learner's own steps taken back."""
    stored = hints.advisable(await get_match(store, match_id), actor, turn)
    advice = _lesson_of(stored).advice
    if advice is None:
        match = with_game(stored.match, steps=())
        async with sharing.job_slot(store, actor.id):
            best, second = (await computer.hint(match, 2, asker=actor.id)).plays
        advice = await _advice(match, second, best)

    def act(stored: StoredMatch, seat: int) -> StoredMatch:
        fresh = _from_the_start(stored)
        return replace(fresh, lesson=replace(_lesson_of(fresh), advice=advice))

    return await at_turn(store, actor, match_id, turn, act)


@lesson_judges.add()
async def check(computer: Computer, stored: StoredMatch) -> Callable[[StoredMatch], StoredMatch]:
    """Judge the play that waits, and give the change that follows: it is made, or else doubted."""
    match, result = with_game(stored.match, steps=()), current_stage(stored.match)[0]
    plays = (await computer.hint(match, len(match.tree.plays), asker=f"lesson:{stored.id}")).plays
    made = next(ranked for ranked in plays if ranked.play.result == result)
    is_blunder = plays[0].prospects.equity - made.prospects.equity > BLUNDER
    return partial(_conclude, stored.match, await _advice(match, made, plays[0]) if is_blunder else None)


def _conclude(judged: Match, better: Advice | None, stored: StoredMatch) -> StoredMatch:
    # The learner may have moved a checker back, or given up, in the meantime.
    if stored.match != judged or not stored.awaits_coach:
        return stored
    if better:
        return replace(stored, lesson=replace(_lesson_of(stored), check=Check.DOUBTED, advice=better))
    return stored.after(Played(LEARNER, judged.game.steps))


async def take_back(store: Store, actor: Actor, match_id: int, turn: int) -> StoredMatch:
    return await at_turn(store, actor, match_id, turn, lambda stored, seat: _from_the_start(_doubted(stored)))


async def play_anyway(
    store: Store, actor: Actor, match_id: int, turn: int, shown: Iterable[tuple[int, int]]
) -> StoredMatch:
    """Make the doubted play, if it is the one that the learner was shown."""

    def act(stored: StoredMatch, seat: int) -> StoredMatch:
        require_shown(_doubted(stored).match, seat, shown)
        return stored.after(Played(seat, stored.match.game.steps))

    return await at_turn(store, actor, match_id, turn, act)


async def _advice(match: Match, worse: RankedPlay, best: RankedPlay) -> Advice:
    found = await in_thread(reasons, match, worse.play, best.play, worse.prospects.chances, best.prospects.chances)
    told = tuple((reason.template, reason.values) for reason in found[:_MOST_REASONS])
    return Advice(best.play.steps, told, worse.play.steps)


def _from_the_start(stored: StoredMatch) -> StoredMatch:
    return stored.showing(with_game(stored.match, steps=()))


def _doubted(stored: StoredMatch) -> StoredMatch:
    if _lesson_of(stored).check is not Check.DOUBTED:
        raise Refusal("That play is no longer on the board.")
    return stored


def _lesson_of(stored: StoredMatch) -> Lesson:
    if stored.lesson is None:
        raise Refusal("Only a guided game has a coach. Start one with /learn.")
    return stored.lesson
