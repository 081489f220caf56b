"""/resign, and its entries in the list of actions: resigning a game, and conceding a match."""

from collections.abc import Awaitable, Iterator

from bot.computer import Computer
from bot.core.consequences import ConsequencesChanged
from bot.core.store import Store
from bot.engine import Ending, Match, Refusal, Result
from bot.engine.errors import N_
from bot.features.match.action_list import Choice, Placement, Response, SeatState, Tap, match_action
from bot.features.match.actions import giving_up
from bot.features.match.actions.giving_up import Cost
from bot.features.match.actions.saving import get_match
from bot.features.match.model.stored import StoredMatch
from bot.features.match.screens.menus import resign_screen
from bot.features.match.screens.outcome import win_text
from bot.features.match.screens.phrases import concession_price, rated_text, seat_names
from bot.i18n.language import Language
from bot.i18n.text import Span, joined, user_text
from bot.messaging.context import Context
from bot.messaging.menus import ask_again, cancel_button
from bot.messaging.platform import Command, Platforms
from bot.messaging.registry import ButtonType, button, command
from bot.messaging.screen import Screen, Tone

from .turns import match_here

RESIGN = ButtonType("resign-at", "nnnnw", owned=True)
"""The match, its game, the cube, the value that is resigned, and the digest of the cost."""
CONCEDE = ButtonType("concede-at", "nw", owned=True)
POSTED_RESIGN = ButtonType("resign", "nnnn", owned=True)
POSTED_CONCEDE = ButtonType("concede", "n", owned=True)
"""The same two without the digest. They are only on messages that are already posted."""


@command("resign", N_("Resign the game or concede the match"), order=40)
async def resign_menu(ctx: Context, command: Command, *, store: Store) -> None:
    await ask_to_resign(ctx, store, await match_here(ctx, store))


async def ask_to_resign(ctx: Context, store: Store, stored: StoredMatch) -> None:
    await ctx.post(await _question(ctx, store, stored))


async def _question(ctx: Context, store: Store, stored: StoredMatch) -> Screen:
    if stored.between_games and not stored.counts_down:
        raise Refusal("No game is in progress. Press End session under the board, or find it with /board.")
    seat = stored.seat_of(ctx.actor.id)
    at = SeatState(stored, seat, ctx.t, loss_is_rated=await giving_up.loss_is_rated(store, stored, seat))
    return resign_screen(at, ctx.actor.id, cancel_button(ctx))


def price_text(match: Match, seat: int, t: Language) -> str | None:
    """Say what conceding costs where a game is paid for, which is more than it seems."""
    if match.length or match.game.result:
        return None
    stake = concession_price(match, seat, t)
    return t("Giving up loses {stake}, the most that this game could still cost.", stake=stake)


def _names(at: SeatState) -> dict[str, Span]:
    names = seat_names(at.stored, at.t)
    return {"name": user_text(names[at.seat]), "opponent": user_text(names[1 - at.seat])}


def _shown(at: SeatState) -> str:
    return Cost.of(at.stored, at.seat, is_rated=at.loss_is_rated).digest


def _stakes(at: SeatState) -> object:
    """Return all that the offers to resign are made from. It changes only a few times in a game."""
    stored, match, game = at.stored, at.stored.match, at.stored.match.game
    terms = stored.names, match.number, match.score, game.cube, game.offer, game.offered, at.loss_is_rated
    return terms, at.in_play and match.resignations(at.seat)


def _offer_resignations(at: SeatState) -> Iterator[Choice]:
    if not at.in_play:
        return
    t, match, game, names = at.t, at.stored.match, at.stored.match.game, _names(at)
    *smaller, largest = match.resignations(at.seat)
    for value in (largest,) if at.seat in game.offered or game.offer else (*smaller, largest):
        if value == largest and at.on_web and match.is_single_game:
            continue  # Concede stands beside it, and costs the same.
        points = value * game.cube.value
        stake = win_text(match, Result(None, value, points, Ending.RESIGNED), t)
        if value == largest:
            label = t("Resign: {stake}", stake=stake)
            question = t.text("{name}, resign this game? {opponent} wins {stake}.", stake=stake, **names)
        else:
            label = t("Offer to resign: {stake}", stake=stake)
            question = t.text("{name}, offer {opponent} this game for {stake}?", stake=stake, **names)
        if match.score[1 - at.seat] + points >= match.length:
            loses = t("That loses the whole match.") if match.length else None
            question = joined(question, loses, rated_text(at.loss_is_rated, t))
        yield Choice(label, (match.number, game.cube.value, value, _shown(at)), question=question)


@match_action(RESIGN, Placement.MENU, _offer_resignations, name="resign", own_chat_handler=True, depends_on=_stakes)
async def resign(tap: Tap, game: int, stake: int, value: int, shown: str) -> Response:
    stored = await giving_up.resign(tap.store, tap.actor, tap.match_id, game, stake, value, shown)
    return Response(tap.t.text("You offered to resign.") if stored.match.game.offer else tap.t.text("You resigned."))


def _concession_stakes(at: SeatState) -> object:
    return _stakes(at), at.stored.counts_down


def _offer_concession(at: SeatState) -> Iterator[Choice]:
    if not (at.in_play or at.stored.counts_down):
        return
    t, match, names = at.t, at.stored.match, _names(at)
    if match.length:
        label = t("Concede the match")
        question = t.text("{name}, give up the whole match? {opponent} wins it.", **names)
    elif match.money:
        stake = concession_price(match, at.seat, t)
        label = t("Concede and end the session (lose {stake})", stake=stake)
        question = t.text(
            "{name}, give up this game and end the session? {opponent} wins {stake}.", stake=stake, **names
        )
    else:
        stake = concession_price(match, at.seat, t)
        label = t("Concede (lose {stake})", stake=stake)
        question = t.text("{name}, resign this game? {opponent} wins {stake}.", stake=stake, **names)
    yield Choice(label, (_shown(at),), Tone.GRAVE, joined(question, rated_text(at.loss_is_rated, t)))


@match_action(
    CONCEDE, Placement.MENU, _offer_concession, name="concede", own_chat_handler=True, depends_on=_concession_stakes
)
async def concede(tap: Tap, shown: str) -> Response:
    await giving_up.concede(tap.store, tap.actor, tap.match_id, shown)
    return Response(tap.t.text("You conceded."))


@button(RESIGN)
@button(POSTED_RESIGN)
async def resign_in_chat(
    ctx: Context,
    match_id: int,
    game: int,
    stake: int,
    value: int,
    shown: str = "",
    *,
    store: Store,
    computer: Computer,
    platforms: Platforms,
) -> None:
    tap = Tap(ctx.actor, match_id, store, computer, platforms)
    await _answer(ctx, tap, resign(tap, game, stake, value, shown or Cost(match_id).digest))


@button(CONCEDE)
@button(POSTED_CONCEDE)
async def concede_in_chat(
    ctx: Context, match_id: int, shown: str = "", *, store: Store, computer: Computer, platforms: Platforms
) -> None:
    tap = Tap(ctx.actor, match_id, store, computer, platforms)
    await _answer(ctx, tap, concede(tap, shown or Cost(match_id).digest))


async def _answer(ctx: Context, tap: Tap, act: Awaitable[Response]) -> None:
    """Replace the question by what was done, or by itself as it now stands."""
    try:
        response = await act
    except ConsequencesChanged as reason:
        return await ask_again(ctx, reason, await _question(ctx, tap.store, await get_match(tap.store, tap.match_id)))
    return await ctx.update(Screen(response.toast))
