"""/resign, answering a resignation, claiming a match, and an admin's cancelling."""

from collections.abc import Iterator

from bot.core.store import Store
from bot.engine import Ending, Match, Refusal, Result
from bot.engine.errors import N_
from bot.features.match.actions import endings
from bot.features.match.actions.saving import get_match
from bot.features.match.model.stored import StoredMatch, Timer
from bot.features.match.screens.caption import has_counted_games, win_text
from bot.features.match.screens.phrases import points_text, seat_names
from bot.features.match.screens.shown_game import ShownGame
from bot.features.rating.actions.results import loss_would_count
from bot.i18n.language import Language
from bot.i18n.text import joined, user_text
from bot.messaging.context import Context
from bot.messaging.menus import cancel_button
from bot.messaging.platform import Command
from bot.messaging.registry import ButtonType, button, command
from bot.messaging.screen import Button, Keyboard, Screen, Tone, in_rows

from .turns import match_here

RESIGN = ButtonType("resign", "nnnn", owned=True)
CONCEDE = ButtonType("concede", "n", owned=True)
ANSWER = ButtonType("answer", "nnnn", on_board=True)
CLAIM = ButtonType("claim", "nn", on_board=True)
CANCEL_ASK = ButtonType("cancel-ask", "n", owned=True)
CANCEL = ButtonType("cancel", "n", owned=True)

NEXT_GAME = ButtonType("next", "nn", on_board=True)
END_SESSION = ButtonType("end", "nn", on_board=True)


def buttons(shown_game: ShownGame) -> Iterator[Button]:
    t, stored, match = shown_game.t, shown_game.stored, shown_game.snapshot.match
    turn, offer = (stored.id, match.turn), match.game.offer
    if offer and shown_game.serves(1 - offer.seat):
        yield Button(t("Accept resignation"), ANSWER(*turn, offer.seat, True), Tone.GOOD)
        yield Button(t("Play on"), ANSWER(*turn, offer.seat, False))
    if stored.timer is Timer.FORFEIT and shown_game.serves(1 - match.game.to_act):
        yield Button(t("Claim the match"), CLAIM(*turn), Tone.GRAVE)


@command("resign", N_("Resign the game or concede the match"), order=40)
async def resign_menu(ctx: Context, command: Command, *, store: Store) -> None:
    t, me = ctx.t, ctx.actor.id
    stored = await match_here(ctx, store)
    if stored.between_games and not stored.counts_down:
        raise Refusal("No game is in progress. Press End session under the board, or find it with /board.")
    match, seat = stored.match, stored.seat_of(me)
    values, cube = () if stored.counts_down else match.resignations(seat), match.game.cube.value
    buttons = []
    for value in values:
        stake = win_text(match, Result(None, value, value * cube, Ending.RESIGNED), t)
        label = t("Resign: {stake}", stake=stake) if value == values[-1] else t("Offer to resign: {stake}", stake=stake)
        buttons.append(Button(label, RESIGN(me, stored.id, match.number, cube, value)))
    if match.length:
        concede = t("Concede the match")
    elif match.money:
        concede = t("Concede and end the session (lose {stake})", stake=_price(match, seat, t))
    else:
        concede = t("Concede (lose {stake})", stake=_price(match, seat, t))
    last_row = (Button(concede, CONCEDE(me, stored.id), Tone.GRAVE), cancel_button(ctx))
    text = joined(
        t.text("Give up against {name}?", name=user_text(seat_names(stored, t)[1 - seat])),
        t("Resigning gives up this game only.") if values and (match.length > 1 or match.money) else None,
        t("An offer costs less, but counts only if it is accepted.") if len(values) > 1 else None,
        await loss_text(store, stored, seat, t),
    )
    await ctx.post(Screen(text, (*in_rows(buttons, 1), last_row), private=True))


def price_text(match: Match, seat: int, t: Language) -> str | None:
    """What conceding costs where a game is paid for, which is more than it seems."""
    if match.length or match.game.result:
        return None
    return t("Giving up loses {stake}, the most that this game could still cost.", stake=_price(match, seat, t))


def _price(match: Match, seat: int, t: Language) -> str:
    return points_text(match.resignations(seat)[-1] * match.game.cube.value, t)


async def loss_text(store: Store, stored: StoredMatch, seat: int, t: Language) -> str:
    return t("The loss will be rated.") if await loss_would_count(store, stored, seat) else t("It will not be rated.")


@button(RESIGN)
async def resign(ctx: Context, match_id: int, game_number: int, stake: int, value: int, *, store: Store) -> None:
    stored = await endings.resign(store, ctx.actor, match_id, game_number, stake, value)
    offered = stored.match.game.offer is not None
    await ctx.update(Screen(ctx.t.text("You offered to resign.") if offered else ctx.t.text("You resigned.")))


@button(CONCEDE)
async def concede(ctx: Context, match_id: int, *, store: Store) -> None:
    await endings.concede(store, ctx.actor, match_id)
    await ctx.update(Screen(ctx.t.text("You conceded.")))


@button(ANSWER)
async def answer_offer(ctx: Context, match_id: int, turn: int, offerer: int, accept: int, *, store: Store) -> None:
    await endings.answer_offer(store, ctx.actor, match_id, turn, offerer, accept=bool(accept))
    await ctx.confirm()


@button(CLAIM)
async def claim(ctx: Context, match_id: int, turn: int, *, store: Store) -> None:
    await endings.claim(store, ctx.actor, match_id, turn)
    await ctx.confirm()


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


def keyboard(shown_game: ShownGame) -> Keyboard:
    """End session is on the second row, where one tap too many on Done cannot land."""
    t, game = shown_game.t, (shown_game.stored.id, shown_game.snapshot.match.number)
    onward = (Button(t("Next game"), NEXT_GAME(*game), Tone.MAIN),)
    return (onward,) if shown_game.stored.counts_down else (onward, (Button(t("End session"), END_SESSION(*game)),))


@button(NEXT_GAME)
async def next_game(ctx: Context, match_id: int, game_number: int, *, store: Store) -> None:
    stored = await endings.next_game(store, ctx.actor, match_id, game_number)
    await ctx.confirm(ctx.t.text("Waiting for your opponent.") if stored.between_games else ())


@button(END_SESSION)
async def end_session(ctx: Context, match_id: int, game_number: int, *, store: Store) -> None:
    await endings.end_session(store, ctx.actor, match_id, game_number)
    await ctx.confirm()
