"""A group's daily puzzle. Closing one posts its result and the next puzzle."""

import json
import secrets
from dataclasses import replace

from bot.computer import Computer, ComputerFailed, Hint
from bot.core.clocks import DAY, HOUR
from bot.core.jobs import Job, Lease, job_handler
from bot.core.people import Actor, Chat
from bot.core.profiles import register
from bot.core.store import Store, Transaction, action
from bot.engine import VARIANTS, Refusal, Variant
from bot.features.match.model.snapshot import steps_word
from bot.features.puzzle import model
from bot.features.puzzle.model import QUIET_DAYS, DailyResult, match_of, stock_of
from bot.messaging import notices
from storage import Session, puzzles
from storage import notices as stored_notices
from storage.puzzles import DailyAnswer
from storage.puzzles import DailyRow as DailyRow

from . import deck

DAILY = "daily"
"""The kind of its work, and of the notice that sets it."""
DAILY_RESULT = "daily-result"
_RESULT_FIRST_SECONDS = 10


async def get(store: Store, daily_id: int) -> DailyRow | None:
    return await puzzles.get_daily(store.db.reader, daily_id)


async def open_daily(db: Session, code: str) -> DailyRow:
    """The daily puzzle with this code. Refuses one that has closed."""
    daily = await puzzles.daily_with_code(db, code)
    if daily is None or daily.solution is not None:
        raise Refusal("That daily puzzle has closed. Send /puzzle for one of your own.")
    return daily


@action
async def start(tx: Transaction, actor: Actor, variant: Variant) -> bool:
    """Turn the chat's daily puzzle on, and return whether one was posted.

    If one is already open, the game is for those that follow it.
    """
    chat, stock = actor.chat, stock_of(variant)
    await tx.session.lock(chat.key)
    latest = await puzzles.latest_daily_in(tx.session, chat.key)
    if latest and latest.solution is None:
        await puzzles.change_daily(
            tx.session, latest, latest._replace(goes_on=True, variant=variant.name, quiet_days=0)
        )
        return False
    language = chat.language or actor.profile.language or actor.profile.client_language
    # Personal puzzles begin at the stock's first, so a group begins elsewhere.
    number = latest.number if latest else len(stock) // 2
    where = (chat.key, chat.topic, chat.community_key, language)
    await _post_next(tx, DailyRow(0, "", *where, variant.name, number, "", tx.now))
    return True


@action
async def stop(tx: Transaction, actor: Actor) -> None:
    """Post no more daily puzzles here. The one that is open still closes, with its result."""
    await tx.session.lock(actor.chat.key)
    latest = await puzzles.latest_daily_in(tx.session, actor.chat.key)
    if latest is None or latest.solution is not None:
        raise Refusal("This chat has no daily puzzle.")
    await puzzles.change_daily(tx.session, latest, latest._replace(goes_on=False))


@action
async def answer(tx: Transaction, actor: Actor, code: str, word: str) -> None:
    """Record the actor's answer, in place of any earlier one."""
    await tx.session.lock((await open_daily(tx.session, code)).chat)
    daily = await open_daily(tx.session, code)
    word = model.word_for(model.action_in(match_of(daily), word))
    await register(tx, actor.profile)
    await puzzles.put_daily_answer(tx.session, DailyAnswer(daily.id, actor.id, word, tx.now))


async def result(store: Store, daily_id: int) -> DailyResult | None:
    """A daily puzzle's result, or None while it is open."""
    daily = await get(store, daily_id)
    if daily is None or daily.solution is None:
        return None
    match = match_of(daily)
    best, second = (model.play_in(match, word) for word in json.loads(daily.solution))
    return DailyResult(daily, best, second, await puzzles.named_answers(store.db.reader, daily_id))


@job_handler(DAILY)
async def close(lease: Lease, *, store: Store, computer: Computer) -> None:
    """Close a daily puzzle that is due. If the computer fails, try again in an hour."""
    daily = await get(store, lease.job.subject)
    if daily is None or daily.solution is not None:
        return
    try:
        hint = await model.solve(computer, match_of(daily))
    except (ComputerFailed, Refusal):
        await store.run(None, lambda tx: tx.make_due(lease.job, tx.uptime + HOUR))
    else:
        await store.run(None, lambda tx: _close(tx, daily, hint))


async def _close(tx: Transaction, seen: DailyRow, hint: Hint) -> None:
    """Judge every answer, and post the result and the next puzzle."""
    await tx.session.lock(seen.chat)
    daily = await puzzles.get_daily(tx.session, seen.id)
    if daily is None or daily.solution is not None:
        return
    await tx.lock_players(*(one.player for one in await puzzles.daily_answers(tx.session, daily.id)))
    # Read again, since one of them may have been forgotten meanwhile.
    match, given = match_of(daily), await puzzles.daily_answers(tx.session, daily.id)
    for one in given:
        verdict = model.judge(match, hint, model.action_in(match, one.answer))
        # One spelling for each play, so that like answers are counted together.
        word = steps_word(verdict.played.play.steps) if verdict.played else one.answer
        await puzzles.put_daily_answer(tx.session, one._replace(answer=word, loss=verdict.loss))
        if not verdict.is_right:
            await deck.add_missed(tx, one.player, match.variant.name, daily.setting)
    quiet_days = 0 if given else daily.quiet_days + 1
    closed = daily._replace(
        solution=json.dumps([steps_word(ranked.play.steps) for ranked in hint.plays[:2]]),
        goes_on=bool(daily.goes_on) and quiet_days < QUIET_DAYS,
        quiet_days=quiet_days,
    )
    await puzzles.change_daily(tx.session, daily, closed)
    await puzzles.remove_dailies_before(tx.session, daily)
    for announcement in await stored_notices.about(tx.session, DAILY, daily.id):
        await notices.update(tx, announcement, final=True)
    await notices.post(tx, DAILY_RESULT, daily.id, _chat_of(daily))
    if closed.goes_on:
        await _post_next(tx, closed, _RESULT_FIRST_SECONDS)


async def _post_next(tx: Transaction, last: DailyRow, after: float = 0) -> None:
    """Post the next puzzle. It closes at the same hour, unless an outage would leave it under half a day."""
    stock, number = stock_of(VARIANTS[last.variant]), last.number + 1
    closes_at = last.closes_at + DAY if last.closes_at > tx.now - DAY / 2 else tx.now + DAY
    fresh = last._replace(code=secrets.token_hex(6), number=number, closes_at=closes_at, solution=None)
    daily = await puzzles.add_daily(tx.session, fresh._replace(setting=stock[number % len(stock)]))
    await notices.post(tx, DAILY, daily.id, _chat_of(daily), final=False, after=after)
    await tx.make_due(Job(DAILY, daily.id), tx.uptime + closes_at - tx.now)


def _chat_of(daily: DailyRow) -> Chat:
    return replace(Chat.stored(daily.chat, daily.topic, daily.community), language=daily.language)
