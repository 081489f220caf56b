"""/learn: a guided first game, and the coach's buttons under its board."""

from collections.abc import Iterator
from dataclasses import replace

from bot.computer import Computer
from bot.core.store import Store
from bot.engine import VARIANTS, Variant
from bot.engine.errors import N_
from bot.features.club.actions import last_terms
from bot.features.coach.actions import lessons
from bot.features.coach.screens.lessons import page_scene
from bot.features.lobby.actions import challenges
from bot.features.lobby.actions.seating import AlreadyPlaying
from bot.features.lobby.commands import play
from bot.features.match.action_list import Choice, Placement, Response, SeatState, Tap, match_action
from bot.features.match.actions import turns
from bot.features.match.commands.options import game_option
from bot.features.match.model.lesson import Check
from bot.features.match.model.snapshot import read_steps, steps_word
from bot.features.match.screens.board import board_picture
from bot.i18n.text import bold, joined, lines
from bot.messaging import registry
from bot.messaging.context import Context
from bot.messaging.menus import GAME
from bot.messaging.platform import Command
from bot.messaging.registry import ButtonType, button, command
from bot.messaging.screen import Button, Screen, Tone, in_rows

LEARN = ButtonType("learn", "wn", owned=True)
"""The game, and the match against the computer that is given up for it, or 0."""
HINT = ButtonType("coach", "nn", on_board=True)
TAKE_BACK = ButtonType("take-back", "nn", on_board=True)
INSIST = ButtonType("insist", "nnw", on_board=True)
"""Play it anyway, with the play that its message shows."""
ANYWAY = ButtonType("anyway", "nn", on_board=True)
"""The same without the play. It is only on messages that are already posted."""

RULES = ButtonType("rules", "wnw", owned=True)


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
    t = ctx.t
    text = lines(
        bold(t("🎓 Which game would you like to learn?")),
        t("You play the computer, unrated, and I explain each rule when it first matters."),
        "",
        *(joined(bold(f"{t(variant.title)}:"), t(variant.summary)) for variant in VARIANTS.values()),
    )
    buttons = [learn_button(ctx, variant, t(variant.title)) for variant in VARIANTS.values()]
    await ctx.post(Screen(text, in_rows(buttons, 2), private=True))


def learn_button(ctx: Context, variant: Variant, label: str) -> Button:
    return Button(label, LEARN(ctx.actor.id, variant.name, 0))


@button(LEARN)
async def choose(ctx: Context, game: str, giving_up: int, *, store: Store, computer: Computer) -> None:
    await _begin(ctx, store, computer, VARIANTS[registry.one_of(game, VARIANTS)], giving_up)


async def _begin(ctx: Context, store: Store, computer: Computer, variant: Variant, giving_up: int = 0) -> None:
    if refusal := await computer.unavailable(variant):
        raise refusal
    try:
        await challenges.learn(store, ctx.actor, variant, giving_up or None)
    except AlreadyPlaying as playing:
        old = playing.stored
        if not old.level:
            raise
        if old.lesson and old.match.variant is variant and play.has_just_begun(old, store):
            return await play.point_to_board(ctx, store, old)
        anew = LEARN(ctx.actor.id, variant.name, old.id)
        return await ctx.post(await play.go_on_or_give_up(ctx, old, anew, store))
    if giving_up:
        await ctx.update(Screen(ctx.t.text("The new game has started.")))
    return await ctx.confirm()


def _offer_hint(at: SeatState) -> Iterator[Choice]:
    if at.stored.lesson and at.stored.lesson.check is None and at.is_to_act:
        yield Choice(at.t("Hint") if at.on_web else f"💡 {at.t('Hint')}", (at.stored.match.turn,))


@match_action(HINT, Placement.SIDE, _offer_hint, name="hint")
async def show_hint(tap: Tap, turn: int) -> None:
    await lessons.hint(tap.store, tap.computer, tap.actor, tap.match_id, turn)


def _is_doubted(at: SeatState) -> bool:
    return at.stored.lesson is not None and at.stored.lesson.check is Check.DOUBTED and at.is_to_act


def _offer_take_back(at: SeatState) -> Iterator[Choice]:
    if _is_doubted(at):
        yield Choice(at.t("Take it back"), (at.stored.match.turn,), Tone.MAIN)


# It takes Done's place, since it is the answer that loses nothing.
@match_action(TAKE_BACK, Placement.ANSWER, _offer_take_back, row=1)
async def take_back(tap: Tap, turn: int) -> None:
    await lessons.take_back(tap.store, tap.actor, tap.match_id, turn)


def _offer_insisting(at: SeatState) -> Iterator[Choice]:
    if _is_doubted(at):
        yield Choice(at.t("Play it anyway"), (at.stored.match.turn, steps_word(at.stored.match.game.steps)))


@match_action(INSIST, Placement.ANSWER, _offer_insisting, row=2)
async def insist(tap: Tap, turn: int, play: str) -> Response:
    await lessons.play_anyway(tap.store, tap.actor, tap.match_id, turn, read_steps(play))
    return Response(tap.t.text("Your turn is played."))


@button(ANYWAY)
async def play_anyway(ctx: Context, match_id: int, turn: int, *, store: Store) -> None:
    shown = await turns.steps_shown(store, ctx.actor, match_id, turn)
    await lessons.play_anyway(store, ctx.actor, match_id, turn, shown)
    await ctx.confirm(ctx.t.text("Your turn is played."))


@command(
    "rules", N_("How to play"), GAME, order=140, help=N_("/rules teaches each game. /settings and /forget are yours.")
)
async def rules(ctx: Context, command: Command, *, store: Store) -> None:
    await open_rules(ctx, store, game_option(command))


async def open_rules(ctx: Context, store: Store, variant: Variant | None = None) -> None:
    await ctx.post(await _screen(ctx, store, variant or (await last_terms(store, ctx.chat)).variant, 0))


@button(RULES)
async def turn_page(ctx: Context, variant: str, page: int, pressed: str, *, store: Store) -> None:
    """`pressed` only keeps two buttons that lead to the same page apart."""
    await ctx.update(await _screen(ctx, store, VARIANTS[registry.one_of(variant, VARIANTS)], page))


async def _screen(ctx: Context, store: Store, variant: Variant, page: int) -> Screen:
    t, me, pages = ctx.t, ctx.actor.id, len(variant.pages)
    page %= pages
    lesson = variant.pages[page]
    scene = page_scene(variant, lesson, await ctx.appearance(store))
    picture = await board_picture(replace(scene, note=f"{page + 1} / {pages}"), variant, t)
    rows = (
        (
            Button("◀", RULES(me, variant.name, (page - 1) % pages, "back")),
            Button("▶", RULES(me, variant.name, page + 1, "next"), Tone.MAIN),
        ),
        (learn_button(ctx, variant, t("🎓 Learn it by playing")),),
        *in_rows([Button(t(v.title), RULES(me, v.name, 0, "game")) for v in VARIANTS.values() if v is not variant], 3),
    )
    return Screen(lines(bold(f"{t(variant.title)}: {t(lesson.title)}"), t(lesson.text)), rows, picture)
