"""Hints, and the coach of a guided game."""

from collections.abc import Callable, Iterable
from dataclasses import replace
from functools import partial

from bot.computer import Computer, Hint, RankedPlay
from bot.computer.advice import HINTED_PLAYS
from bot.computer.reasons import reasons
from bot.computer.review import BLUNDER
from bot.core import sharing
from bot.core.people import Actor
from bot.core.store import Store
from bot.core.tasks import in_thread
from bot.engine import Match, Played, Refusal, Variant
from bot.engine.referee import current_stage, with_game
from bot.features.coach.model.positions import require_open
from bot.features.match.actions.queries import open_here
from bot.features.match.actions.saving import get_match
from bot.features.match.actions.turns import at_turn, lesson_judges, require_shown, seat_at
from bot.features.match.model.lesson import LEARNER, Advice, Check, Lesson
from bot.features.match.model.stored import StoredMatch

from . import guard

_MOST_REASONS = 2


async def own_game(store: Store, actor: Actor, variant: Variant | None) -> StoredMatch:
    """The actor's game against the computer here, at a decision of theirs."""
    live = [stored for stored in await open_here(store, actor.id, actor.chat) if stored.is_live]
    # The first is the match that the player is looking at, so a hint must not quietly mark another.
    stored = next((stored for stored in live if variant in (None, stored.match.variant)), None)
    if stored is None:
        raise Refusal("You have no game against the computer here. Start one with /play, or give a position.")
    return require_advisable(stored, actor)


def require_advisable(stored: StoredMatch, actor: Actor, turn: int | None = None) -> StoredMatch:
    """Return the match, if it is the actor's against the computer and at their decision in this turn."""
    seat_at(stored, actor, turn)
    if not stored.level:
        raise Refusal("There are no hints in a live match against a person. Use /review when it is over.")
    if stored.between_games:
        raise Refusal("This game is over.")
    if stored.awaits_computer:
        raise Refusal("It is not your turn.")
    return stored


async def judge(
    store: Store, computer: Computer, player: str, match: Match, consent: int = 0, count: int = HINTED_PLAYS
) -> Hint:
    """The hint for a position, if the guard allows it. Raises WouldUnrate. A hint that fails unrates nothing."""
    require_open(match)
    await guard.check(store, player, match, consent)
    async with sharing.job_slot(store, player):
        found = await computer.hint(match, count, asker=player)
    await guard.permit(store, player, match, consent)  # A live match may have come there in the meantime.
    return found


async def lesson_hint(store: Store, computer: Computer, actor: Actor, match_id: int, turn: int) -> StoredMatch:
    """Show the best play on the board itself, with the learner's own steps taken back."""
    stored = require_advisable(await get_match(store, match_id), actor, turn)
    advice = _lesson_of(stored).advice
    if advice is None:
        match = with_game(stored.match, steps=())
        async with sharing.job_slot(store, actor.id):
            best, *others = (await computer.hint(match, 2, asker=actor.id)).plays
        advice = await _advice(match, others[0], best) if others else Advice(best.play.steps, (), ())

    def act(stored: StoredMatch, seat: int) -> StoredMatch:
        fresh = _without_steps(stored)
        return replace(fresh, lesson=replace(_lesson_of(fresh), advice=advice))

    return await at_turn(store, actor, match_id, turn, act)


@lesson_judges.add()
async def check_play(computer: Computer, stored: StoredMatch) -> Callable[[StoredMatch], StoredMatch]:
    """Judge the play that waits, and give the change that follows: it is made, or else doubted."""
    match, result = with_game(stored.match, steps=()), current_stage(stored.match)[0]
    plays = (await computer.hint(match, len(match.tree.plays), asker=f"lesson:{stored.id}")).plays
    made = next(ranked for ranked in plays if ranked.play.result == result)
    is_blunder = plays[0].prospects.equity - made.prospects.equity > BLUNDER
    return partial(_after_check, stored.match, await _advice(match, made, plays[0]) if is_blunder else None)


def _after_check(judged: Match, better: Advice | None, stored: StoredMatch) -> StoredMatch:
    """The match once its play is judged: with the play made, or held back if there is a `better` one."""
    # The learner may have moved a checker back, or given up, in the meantime.
    if stored.match != judged or not stored.awaits_coach:
        return stored
    if better:
        return replace(stored, lesson=replace(_lesson_of(stored), check=Check.DOUBTED, advice=better))
    return stored.after(Played(LEARNER, judged.game.steps))


async def take_back(store: Store, actor: Actor, match_id: int, turn: int) -> StoredMatch:
    """Undo the play that the coach has doubted."""
    return await at_turn(store, actor, match_id, turn, lambda stored, seat: _without_steps(_require_doubted(stored)))


async def play_anyway(
    store: Store, actor: Actor, match_id: int, turn: int, shown: Iterable[tuple[int, int]]
) -> StoredMatch:
    """Make the doubted play, if it is the one that the learner was shown."""

    def act(stored: StoredMatch, seat: int) -> StoredMatch:
        require_shown(_require_doubted(stored).match, seat, shown)
        return stored.after(Played(seat, stored.match.game.steps))

    return await at_turn(store, actor, match_id, turn, act)


async def _advice(match: Match, worse: RankedPlay, best: RankedPlay) -> Advice:
    """The best play, with the main reasons why it beats a worse one."""
    found = await in_thread(reasons, match, worse.play, best.play, worse.prospects.chances, best.prospects.chances)
    shown = tuple((reason.template, reason.values) for reason in found[:_MOST_REASONS])
    return Advice(best.play.steps, shown, worse.play.steps)


def _without_steps(stored: StoredMatch) -> StoredMatch:
    return stored.showing(with_game(stored.match, steps=()))


def _require_doubted(stored: StoredMatch) -> StoredMatch:
    if _lesson_of(stored).check is not Check.DOUBTED:
        raise Refusal("That play is no longer on the board.")
    return stored


def _lesson_of(stored: StoredMatch) -> Lesson:
    if stored.lesson is None:
        raise Refusal("Only a guided game has a coach. Start one with /learn.")
    return stored.lesson
