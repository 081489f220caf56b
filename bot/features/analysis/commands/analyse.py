"""/analyse, the way to the analysis board, and a hint's buttons for playing on and for its ID."""

from collections.abc import Iterator
from functools import partial

from bot.computer import Computer
from bot.core.child_jobs import ChildJobs
from bot.core.store import Store
from bot.engine import Game, Match, Phase
from bot.engine.errors import N_
from bot.features.analysis.actions.play_on import play_on, start_of
from bot.features.analysis.model import BOARD, board_name, read_board_name
from bot.features.analysis.screens.actions import (
    COPY_ID,
    PLAY_ON,
    id_text,
    opening_screen,
    play_on_button,
    sharing_buttons,
)
from bot.features.club.actions import last_terms
from bot.features.coach.actions.guard import WouldUnrate
from bot.features.coach.actions.hints import require_advisable
from bot.features.coach.commands import hint
from bot.features.coach.commands.studies import StudyButtons
from bot.features.coach.model.positions import position_code, position_of
from bot.features.lobby.commands.against_computer import start_or_ask
from bot.features.match.action_list import Choice, Placement, Response, SeatState, Tap, match_action
from bot.features.match.actions import sign_ins
from bot.features.match.actions.saving import get_match
from bot.features.match.commands.computer import require_computer
from bot.features.match.commands.open_board import WebBoard, note_link
from bot.messaging.context import Context
from bot.messaging.platform import Command
from bot.messaging.registry import ButtonType, button, command, damaged_link, link
from bot.messaging.screen import Button, Screen

OPEN_BOARD = ButtonType("board-at", "w", owned=True)
"""With the position's code, or none."""

_EXAMPLE_DICE = (3, 1)


@command("analyse", N_("Set up and judge any position"), *hint.POSITION_OPTIONS, order=105)
async def analyse(
    ctx: Context, command: Command, *, store: Store, computer: Computer, study_buttons: StudyButtons, jobs: ChildJobs
) -> None:
    """Judge the position that is given, or a game's start with the dice that are. With neither, offer the board."""
    asked = await hint.read_command(ctx, command, store, jobs)
    if isinstance(asked, hint.Asked):
        variant = asked.variant or (await last_terms(store, ctx.chat, ctx.t)).variant
        start = Match(variant, 0, Game(variant.start, 0, Phase.MOVE, asked.dice or _EXAMPLE_DICE))
        if asked.dice is None:
            board = board_buttons(ctx, study_buttons, start if asked.variant else None)
            return await ctx.post(opening_screen(start, board, ctx.t))
        asked = start
    return await hint.show_hint(ctx, store, computer, study_buttons, asked)


def board_buttons(ctx: Context, study_buttons: StudyButtons, match: Match | None) -> tuple[Button, ...]:
    name, token = board_name(match), OPEN_BOARD(ctx.actor.id, position_code(match) if match else "")
    app = study_buttons.app(ctx.actor.id, name, payload=name)
    return (Button(ctx.t("Open board"), token, app=app),) if app else ()


hint.board_buttons.add()(board_buttons)


def _offer_hinted_position(at: SeatState) -> Iterator[Choice]:
    if at.on_web and at.is_to_act and at.stored.lesson and at.stored.lesson.advice:
        yield Choice(at.t("Analysis board"), (at.stored.match.turn,))


@match_action(ButtonType("analyse-hint", "nn", on_board=True), Placement.MENU, _offer_hinted_position, order=-20)
async def open_hinted_position(tap: Tap, turn: int) -> Response:
    """Lead from a lesson's hint to the analysis board. It is in the menu, so that a first lesson gains no button."""
    stored = require_advisable(await get_match(tap.store, tap.match_id), tap.actor, turn)
    return Response(study=board_name(stored.match))


@button(OPEN_BOARD)
async def give_link(ctx: Context, code: str, *, store: Store, web: WebBoard) -> None:
    """Give a sign-in link, where there are no Mini Apps. The board itself guards what it judges."""
    address = web.address_of(board_name(position_of(code) if code else None))
    await note_link(ctx, store, ctx.t("Your board:"), address, sign_ins.NO_MATCH)


@link(BOARD)
async def offer_in_private(ctx: Context, rest: str, *, study_buttons: StudyButtons) -> None:
    """Offer the board in a private chat, the only place where a bot with no main Mini App can open one."""
    buttons = board_buttons(ctx, study_buttons, read_board_name(BOARD + rest))
    if not (buttons and ctx.chat.private):
        raise damaged_link()
    await ctx.post(Screen(ctx.t.text("Your board:"), (buttons,)))


@hint.hint_buttons.add(10)
def offer_to_play_on(ctx: Context, match: Match) -> Iterator[Button]:
    yield play_on_button(ctx.actor.id, match, ctx.t)


@hint.hint_buttons.add(30)
def offer_to_share(ctx: Context, match: Match) -> tuple[Button, ...]:
    return sharing_buttons(ctx.actor.id, match, ctx.t)


@button(COPY_ID)
async def copy_id(ctx: Context, code: str) -> None:
    await ctx.post(Screen(id_text(position_of(code), ctx.t), private=True))


@button(PLAY_ON)
async def begin(ctx: Context, code: str, consent: int, giving_up: int, *, store: Store, computer: Computer) -> None:
    """Play on from a position. If that would unrate a win, or replace an earlier such game, ask first."""
    match, again = position_of(code), partial(PLAY_ON, ctx.actor.id, code)
    await require_computer(ctx, computer, match.variant)
    try:
        await start_or_ask(
            ctx,
            store,
            play_on(store, computer, ctx.actor, match, consent=consent, giving_up=giving_up or None),
            is_same=lambda old: old.start == start_of(match),
            anew_token=lambda cost: again(consent, cost.match_id),
            was_asked=bool(consent or giving_up),
        )
    except WouldUnrate as question:
        await hint.ask_to_unrate(ctx, question, again(question.consent, giving_up), ctx.t("Play on from here"))
