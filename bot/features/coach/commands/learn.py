"""/learn, the coach's buttons in its guided game, and /rules."""

from collections.abc import Iterator

from bot.computer import Computer
from bot.core.store import Store
from bot.engine import VARIANTS, Variant
from bot.engine.errors import N_
from bot.features.club.actions import last_terms
from bot.features.coach.actions import hints
from bot.features.coach.screens.lessons import LEARN, RULES, learn_menu, rules_screen
from bot.features.lobby.actions import challenges
from bot.features.lobby.commands.against_computer import start_or_ask
from bot.features.match.action_list import Choice, Placement, Response, SeatState, Tap, match_action
from bot.features.match.actions import turns
from bot.features.match.actions.giving_up import Cost
from bot.features.match.commands.computer import require_computer
from bot.features.match.commands.options import game_option
from bot.features.match.model.lesson import Check
from bot.features.match.model.snapshot import read_steps, steps_word
from bot.messaging import registry
from bot.messaging.context import Context
from bot.messaging.menus import GAME
from bot.messaging.platform import Command
from bot.messaging.registry import ButtonType, button, command
from bot.messaging.screen import Tone

LEARN_ANEW = ButtonType("learn-anew", "ww", owned=True)
"""The game, and the digest of what it costs to give up the match against the computer that is in the way."""
HINT = ButtonType("coach", "nn", on_board=True)
TAKE_BACK = ButtonType("take-back", "nn", on_board=True)
INSIST = ButtonType("insist", "nnw", on_board=True)
"""Play it anyway, with the play that its message shows."""
ANYWAY = ButtonType("anyway", "nn", on_board=True)
"""The same without the play. It is only on messages that are already posted."""


@command(
    "learn",
    N_("A guided first game"),
    GAME,
    order=5,
    help=N_("/learn guides you through a first game."),
)
async def learn(ctx: Context, command: Command, *, store: Store, computer: Computer) -> None:
    if variant := game_option(command):
        await _begin(ctx, store, computer, variant)
    else:
        await open_menu(ctx)


async def open_menu(ctx: Context) -> None:
    await ctx.post(learn_menu(ctx.actor.id, ctx.t))


@button(LEARN)
async def choose(ctx: Context, game: str, giving_up: int, *, store: Store, computer: Computer) -> None:
    await _begin(
        ctx, store, computer, VARIANTS[registry.one_of(game, VARIANTS)], Cost(giving_up).digest if giving_up else ""
    )


@button(LEARN_ANEW)
async def give_up_and_learn(ctx: Context, game: str, shown: str, *, store: Store, computer: Computer) -> None:
    await _begin(ctx, store, computer, VARIANTS[registry.one_of(game, VARIANTS)], shown)


async def _begin(ctx: Context, store: Store, computer: Computer, variant: Variant, giving_up: str = "") -> None:
    """Start a guided game. If a game against the computer is in the way, ask whether to give it up."""
    await require_computer(ctx, computer, variant)
    await start_or_ask(
        ctx,
        store,
        challenges.learn(store, ctx.actor, variant, giving_up),
        is_same=lambda old: bool(old.lesson) and old.match.variant is variant,
        anew_token=lambda cost: LEARN_ANEW(ctx.actor.id, variant.name, cost.digest),
        gives_up=bool(giving_up),
    )


def _offer_hint(at: SeatState) -> Iterator[Choice]:
    if at.stored.lesson and at.stored.lesson.check is None and at.is_to_act:
        yield Choice(at.t("Hint") if at.on_web else f"💡 {at.t('Hint')}", (at.stored.match.turn,))


@match_action(HINT, Placement.SIDE, _offer_hint, name="hint")
async def show_hint(tap: Tap, turn: int) -> None:
    await hints.lesson_hint(tap.store, tap.computer, tap.actor, tap.match_id, turn)


def _is_doubted(at: SeatState) -> bool:
    return at.stored.lesson is not None and at.stored.lesson.check is Check.DOUBTED and at.is_to_act


def _offer_take_back(at: SeatState) -> Iterator[Choice]:
    if _is_doubted(at):
        yield Choice(at.t("Take it back"), (at.stored.match.turn,), Tone.MAIN)


# It takes Done's place, since it is the answer that loses nothing.
@match_action(TAKE_BACK, Placement.ANSWER, _offer_take_back, row=1)
async def take_back(tap: Tap, turn: int) -> None:
    await hints.take_back(tap.store, tap.actor, tap.match_id, turn)


def _offer_insisting(at: SeatState) -> Iterator[Choice]:
    if _is_doubted(at):
        yield Choice(at.t("Play it anyway"), (at.stored.match.turn, steps_word(at.stored.match.game.steps)))


@match_action(INSIST, Placement.ANSWER, _offer_insisting, row=2)
async def insist(tap: Tap, turn: int, play: str) -> Response:
    await hints.play_anyway(tap.store, tap.actor, tap.match_id, turn, read_steps(play))
    return Response(tap.t.text("Your turn is played."))


@button(ANYWAY)
async def play_anyway(ctx: Context, match_id: int, turn: int, *, store: Store) -> None:
    shown = await turns.steps_shown(store, ctx.actor, match_id, turn)
    await hints.play_anyway(store, ctx.actor, match_id, turn, shown)
    await ctx.confirm(ctx.t.text("Your turn is played."))


@command(
    "rules",
    N_("How to play"),
    GAME,
    order=140,
    help=N_("/rules teaches each game, /settings has your choices, and /forget deletes your data."),
)
async def rules(ctx: Context, command: Command, *, store: Store) -> None:
    await open_rules(ctx, store, game_option(command))


async def open_rules(ctx: Context, store: Store, variant: Variant | None = None) -> None:
    """Post the first page of a game's rules: by default, those of the game last played here."""
    variant = variant or (await last_terms(store, ctx.chat, ctx.t)).variant
    await ctx.post(await rules_screen(ctx.actor.id, variant, 0, await ctx.appearance(store)))


@button(RULES)
async def turn_page(ctx: Context, variant: str, page: int, pressed: str, *, store: Store) -> None:
    """Show a page of the rules. `pressed` only keeps apart two buttons that lead to the same page."""
    await ctx.update(
        await rules_screen(
            ctx.actor.id, VARIANTS[registry.one_of(variant, VARIANTS)], page, await ctx.appearance(store)
        )
    )
