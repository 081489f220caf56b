"""Rollouts for a player. In a chat each is a job with one notice, which holds the position and the latest figures."""

import json
import time
from collections.abc import AsyncGenerator, Mapping
from contextlib import aclosing
from functools import partial

from bot.computer import Computer, Rollout
from bot.computer.rollouts import MOST_PLAYERS, USUAL_TRIALS
from bot.core.jobs import Job, Lease, job_handler
from bot.core.people import Actor
from bot.core.profiles import register
from bot.core.store import Store, Transaction, action
from bot.core.tasks import MOST_OF_A_PLAYER
from bot.engine import Match, Refusal
from bot.engine.errors import N_
from bot.features.coach.actions import guard
from bot.features.coach.model.positions import position_code, position_of
from bot.messaging import notices as messaging_notices
from bot.messaging.notices import Notice, chat_of
from bot.messaging.platform import Platforms
from storage import Session, notices

ROLLOUT = "rollout"
"""The kind of its job, whose subject is its notice, and of that notice."""
MOST_QUEUED = 30
CANCELLED = N_("The rollout is cancelled.")

_AT_ONCE = MOST_PLAYERS // 2
"""The other places are left for the web board."""
_RENEWAL_SECONDS, _RENEWAL_SECONDS_WHERE_RATE_LIMITED = 5, 20


async def follow(
    store: Store, computer: Computer, player: str, match: Match, trials: int = USUAL_TRIALS
) -> AsyncGenerator[Rollout]:
    """Roll a position out, for as long as the guard lets the player see its figures. Close the generator to stop."""
    async with aclosing(computer.roll_out(match, trials, player)) as steps:
        async for rollout in steps:
            await guard.check(store, player, match)
            yield rollout


@action
async def enqueue(tx: Transaction, actor: Actor, match: Match, trials: int) -> None:
    """Queue a rollout, and post the message that will show it."""
    await tx.session.lock(ROLLOUT)
    queue, code = await notices.unfinished(tx.session, ROLLOUT), position_code(match)
    own = [notice for notice in queue if notice.player == actor.id]
    if any(notice.chat == actor.chat.key and json.loads(notice.detail)["position"] == code for notice in own):
        raise Refusal("That rollout is already under way.")
    if len(own) >= MOST_OF_A_PLAYER:
        raise Refusal("You already have {most} rollouts waiting, which is the limit.", most=MOST_OF_A_PLAYER)
    if len(queue) >= MOST_QUEUED:
        raise Refusal("I am busy just now. Please try again in a minute.")
    await register(tx, actor.profile)
    detail = {"position": code, "rollout": Rollout(trials).dump()}
    notice = await messaging_notices.post(tx, ROLLOUT, 0, actor.chat, player=actor.id, detail=detail, final=False)
    await tx.make_due(Job(ROLLOUT, notice.id), owner=actor.id)


@action
async def cancel(tx: Transaction, actor: Actor, notice_id: int) -> None:
    """End a rollout of the actor's. Its message keeps the figures that it has."""
    notice = await _under_way(tx.session, notice_id)
    if not (notice and notice.player == actor.id):
        raise Refusal("That rollout has already ended.")
    await _change(notice, {"failure": CANCELLED}, tx)


def shown_in(notice: Notice) -> tuple[Match, Rollout, Refusal | None]:
    """A notice's position, its latest figures, and why the rollout was cut short, if it was."""
    detail = json.loads(notice.detail)
    failure = Refusal(detail["failure"], **detail.get("values", {})) if "failure" in detail else None
    return position_of(detail["position"]), Rollout.load(detail["rollout"]), failure


@job_handler(ROLLOUT, at_once=_AT_ONCE)
async def run_rollout(lease: Lease, *, store: Store, computer: Computer, platforms: Platforms) -> None:
    """Roll out and renew the message. After a restart it begins again, and the message waits until it has caught up."""
    notice = await _under_way(store.db.reader, lease.job.subject)
    if not (notice and notice.player):
        return
    match, shown, _ = shown_in(notice)
    pause = _RENEWAL_SECONDS_WHERE_RATE_LIMITED if platforms.is_rationed(chat_of(notice)) else _RENEWAL_SECONDS
    renew_at = 0.0
    try:
        async with aclosing(follow(store, computer, notice.player, match, shown.wanted)) as steps:
            async for rollout in steps:
                if not await _under_way(store.db.reader, notice.id):
                    return
                if rollout.finished or (rollout.trials > shown.trials and time.monotonic() >= renew_at):
                    await store.run(None, partial(_change, notice, {"rollout": rollout.dump()}, final=rollout.finished))
                    renew_at = time.monotonic() + pause
    except Refusal as refusal:
        values = {name: str(value) for name, value in refusal.values.items()}
        await store.run(None, partial(_change, notice, {"failure": refusal.template, "values": values}))


async def _under_way(db: Session, notice_id: int) -> Notice | None:
    notice = await notices.get(db, notice_id)
    return notice if notice and notice.kind == ROLLOUT and not notice.final else None


async def _change(notice: Notice, changes: Mapping[str, object], tx: Transaction, *, final: bool = True) -> None:
    """Change a rollout's message, unless it has ended meanwhile."""
    await tx.session.lock(ROLLOUT)
    if now := await _under_way(tx.session, notice.id):
        await messaging_notices.update(tx, now, detail=json.loads(now.detail) | changes, final=final)
