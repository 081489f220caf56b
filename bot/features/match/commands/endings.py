"""/resign, and an admin's cancelling of a match."""

from bot.core.store import Store
from bot.engine import Match, Refusal
from bot.engine.errors import N_
from bot.features.match.action_list import (
    SeatState,
    menu_button,
    offered,
)
from bot.features.match.actions import endings
from bot.features.match.actions.saving import get_match
from bot.features.match.model.stored import StoredMatch
from bot.features.match.screens.caption import has_counted_games
from bot.features.match.screens.phrases import concession_price, rated_text, seat_names
from bot.i18n.language import Language
from bot.i18n.text import joined, user_text
from bot.messaging.context import Context
from bot.messaging.menus import cancel_button
from bot.messaging.platform import Command
from bot.messaging.registry import ButtonType, button, command
from bot.messaging.screen import Button, Screen, Tone, in_rows

from .turns import match_here

CANCEL_ASK = ButtonType("cancel-ask", "n", owned=True)
CANCEL = ButtonType("cancel", "n", owned=True)


@command("resign", N_("Resign the game or concede the match"), order=40)
async def resign_menu(ctx: Context, command: Command, *, store: Store) -> None:
    stored = await match_here(ctx, store)
    if stored.between_games and not stored.counts_down:
        raise Refusal("No game is in progress. Press End session under the board, or find it with /board.")
    seat = stored.seat_of(ctx.actor.id)
    at = SeatState(stored, seat, ctx.t, loss_is_rated=await endings.loss_is_rated(store, stored, seat))
    await ctx.post(_resign_screen(at, ctx.actor.id, cancel_button(ctx)))


def _resign_screen(at: SeatState, player: str, cancel: Button) -> Screen:
    t, stored, match = at.t, at.stored, at.stored.match
    choices = list(offered([at], in_menu=True))
    *buttons, last = (menu_button(action, choice, stored.id, player) for action, choice in choices)
    resignations = sum(action.name == "resign" for action, _ in choices)
    text = joined(
        t.text("Give up against {name}?", name=user_text(seat_names(stored, t)[1 - at.seat])),
        t("Resigning gives up this game only.") if resignations and (match.length > 1 or match.money) else None,
        t("An offer costs less, but counts only if it is accepted.") if resignations > 1 else None,
        rated_text(at.loss_is_rated, t),
    )
    return Screen(text, (*in_rows(buttons, 1), (last, cancel)), private=True)


def price_text(match: Match, seat: int, t: Language) -> str | None:
    """What conceding costs where a game is paid for, which is more than it seems."""
    if match.length or match.game.result:
        return None
    stake = concession_price(match, seat, t)
    return t("Giving up loses {stake}, the most that this game could still cost.", stake=stake)


async def loss_text(store: Store, stored: StoredMatch, seat: int, t: Language) -> str:
    return rated_text(await endings.loss_is_rated(store, stored, seat), t)


@button(CANCEL_ASK)
async def ask_to_cancel(ctx: Context, match_id: int, *, store: Store) -> None:
    await ctx.require_admin()
    stored = await get_match(store, match_id)
    endings.require_cancellable(stored, ctx.actor)
    first, second = map(user_text, seat_names(stored, ctx.t))
    question = N_("Cancel the match of {first} and {second}? It will not be rated.")
    if has_counted_games(stored):
        question = N_("Cancel the session of {first} and {second}? The games that are finished will still count.")
    text = ctx.t.text(question, first=first, second=second)
    confirm = Button(ctx.t("Cancel the match"), CANCEL(ctx.actor.id, match_id), Tone.GRAVE)
    await ctx.update(Screen(text, ((confirm, cancel_button(ctx, ctx.t("Keep it"))),)))


@button(CANCEL)
async def cancel(ctx: Context, match_id: int, *, store: Store) -> None:
    await ctx.require_admin()
    await endings.cancel_as_admin(store, ctx.actor, match_id)
    await ctx.update(Screen(ctx.t.text("The match is cancelled.")))
