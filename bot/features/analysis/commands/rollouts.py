"""`Roll out` under a hint, and the message that shows the rollout."""

from collections.abc import Iterator
from functools import partial

from bot.computer import Computer, Rollout
from bot.computer.rollouts import USUAL_TRIALS
from bot.core.store import Store
from bot.engine import Match, Refusal
from bot.features.analysis.actions import rollouts
from bot.features.analysis.screens.rollouts import rollout_text
from bot.features.coach.actions import guard
from bot.features.coach.commands.hint import hint_buttons, permitted
from bot.features.coach.model.positions import position_code, position_of, require_open
from bot.features.match.commands.computer import require_computer
from bot.i18n.text import joined
from bot.messaging.appearance import Appearance
from bot.messaging.context import Context
from bot.messaging.notices import Notice
from bot.messaging.registry import ButtonType, button, notice
from bot.messaging.screen import Button, Screen

ROLL_OUT = ButtonType("rollout", "wn", owned=True)
ROLL_LONGER = ButtonType("longer", "wn", owned=True)
CANCEL_ROLLOUT = ButtonType("rollout-stop", "n", owned=True)

_LONGER_TRIALS = 9 * USUAL_TRIALS
"""This many leave a third of the error."""


@hint_buttons.add(20)
def offer_rollout(ctx: Context, match: Match) -> Iterator[Button]:
    yield Button(ctx.t("Roll out"), ROLL_OUT(ctx.actor.id, position_code(match), 0))


@button(ROLL_OUT)
async def roll_out(ctx: Context, code: str, consent: int, *, store: Store, computer: Computer) -> None:
    await _start(ctx, store, computer, ROLL_OUT, code, consent)


@button(ROLL_LONGER)
async def roll_longer(ctx: Context, code: str, consent: int, *, store: Store, computer: Computer) -> None:
    await _start(ctx, store, computer, ROLL_LONGER, code, consent)


async def _start(ctx: Context, store: Store, computer: Computer, pressed: ButtonType, code: str, consent: int) -> None:
    require_open(match := position_of(code))
    await require_computer(ctx, computer, match.variant)
    if await permitted(ctx, store, match, consent, partial(pressed, ctx.actor.id, code), ctx.t("Roll out")):
        await rollouts.enqueue(store, ctx.actor, match, USUAL_TRIALS if pressed is ROLL_OUT else _LONGER_TRIALS)
        await ctx.confirm()


@button(CANCEL_ROLLOUT)
async def cancel_rollout(ctx: Context, notice_id: int, *, store: Store) -> None:
    await rollouts.cancel(store, ctx.actor, notice_id)
    await ctx.confirm()


@notice(rollouts.ROLLOUT)
async def rollout_screen(notice: Notice, appearance: Appearance, *, store: Store) -> Screen:
    t, player = appearance.t, notice.player or ""
    match, rollout, failure = rollouts.shown_in(notice)
    try:
        await guard.check(store, player, match)  # A live match may have reached the position since.
    except Refusal as refusal:
        rollout, failure = Rollout(rollout.wanted), refusal
    has_failed = failure is not None and failure.template != rollouts.CANCELLED
    buttons: tuple[Button, ...] = ()
    if not notice.final:
        buttons = (Button(t("Cancel"), CANCEL_ROLLOUT(player, notice.id)),)
    elif has_failed:
        again = ROLL_OUT if rollout.wanted == USUAL_TRIALS else ROLL_LONGER
        buttons = (Button(t("Roll out"), again(player, position_code(match), 0)),)
    elif rollout.trials == USUAL_TRIALS == rollout.wanted and any(rollout.errors):
        buttons = (Button(t("More trials"), ROLL_LONGER(player, position_code(match), 0)),)
    ending = joined(t("The rollout has stopped.") if has_failed else None, t.refusal(failure)) if failure else None
    return Screen(rollout_text(match, rollout, t, ending), (buttons,) if buttons else (), private=True)
