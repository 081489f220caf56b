"""/puzzle."""

from contextlib import suppress
from functools import partial

from bot.computer import Computer
from bot.core.store import StorageError, Store
from bot.core.tasks import in_thread
from bot.engine import VARIANTS, Refusal, Variant
from bot.engine.errors import N_
from bot.features.club.actions import last_terms
from bot.features.coach.commands.review_pages import KEEP, load_pages
from bot.features.coach.commands.study import StudyDoor
from bot.features.coach.screens.advice import decision_scene
from bot.features.match.commands.options import game_named
from bot.features.match.commands.turns import typed_play_takers
from bot.features.match.screens.board import board_picture
from bot.features.puzzle.actions import deck
from bot.features.puzzle.actions.deck import Answered, PuzzleRow
from bot.features.puzzle.actions.typed import typed_answer
from bot.features.puzzle.screens import heading_text, verdict_text
from bot.i18n.words import phrases
from bot.messaging import registry
from bot.messaging.appearance import Appearance
from bot.messaging.context import Context
from bot.messaging.menus import GAME
from bot.messaging.notices import Notice
from bot.messaging.platform import Command, Press
from bot.messaging.registry import ButtonType, Option, button, command, notice
from bot.messaging.screen import Button, Screen, Tone

from . import daily
from .question import Question, require_whole

# Each names the puzzle, and how often it had been answered.
TRY = ButtonType("try", "nnwn", owned=True)
SOLVE = ButtonType("solve", "nnw", owned=True)
GIVE_UP = ButtonType("reveal", "nn", owned=True)
NEXT = ButtonType("puzzle", "w", owned=True)

_DAILY = Option(
    "daily",
    N_("For admins: a puzzle for this chat each day"),
    choices={"on": N_("Post one each day"), "off": N_("Stop posting them")},
)


@command(
    "puzzle",
    N_("A position to solve"),
    GAME,
    _DAILY,
    order=115,
    help=N_("/puzzle sets you a position, from your own blunders first. In a group, /puzzle daily posts one each day."),
)
async def puzzle(ctx: Context, command: Command, *, store: Store, computer: Computer, door: StudyDoor) -> None:
    typed = list(phrases(command.text, "daily"))
    switches = {command.options.get("daily"), *(phrase.meaning for phrase in typed)}
    game = command.options.get("game") or " ".join(phrase.text for phrase in typed if not phrase.kind)
    variant = game_named(game) if game else None
    if "off" in switches:
        await daily.stop(ctx, store)
    elif "on" in switches:
        await daily.start(ctx, store, computer, variant)
    else:
        await _ask_next(ctx, store, computer, door, variant, (await last_terms(store, ctx.chat)).variant)


@button(NEXT)
async def next_puzzle(ctx: Context, game: str, *, store: Store, computer: Computer, door: StudyDoor) -> None:
    """Whatever is due, and after that more of the same game. It is a new message, so a double tap loses no verdict."""
    await _ask_next(ctx, store, computer, door, None, VARIANTS[registry.one_of(game, VARIANTS)])


@button(TRY)
async def try_steps(
    ctx: Context,
    puzzle_id: int,
    answers: int,
    steps: str,
    picked: int,
    *,
    store: Store,
    computer: Computer,
    door: StudyDoor,
) -> None:
    asked = await _unanswered(ctx, store, computer, puzzle_id, answers)
    question = _question(ctx, asked, door)
    if question.ends_at(ctx, steps):
        await _judge(ctx, store, computer, asked, steps)
    else:
        await deck.mark_shown(store, ctx.actor, asked)
        await ctx.update(await question.screen(ctx, store, steps, picked))


@button(SOLVE)
@button(GIVE_UP)
async def solve(
    ctx: Context, puzzle_id: int, answers: int, word: str | None = None, *, store: Store, computer: Computer
) -> None:
    asked = await _unanswered(ctx, store, computer, puzzle_id, answers)
    if word is not None:
        require_whole(deck.match_of(asked), word)
    await _judge(ctx, store, computer, asked, word)


@typed_play_takers.add()
async def answer_typed(ctx: Context, store: Store, computer: Computer, play: str) -> bool:
    """Whether the play of a /move was an answer to a puzzle."""
    if found := await typed_answer(store, ctx.actor, play):
        await _judge(ctx, store, computer, *found)
    return found is not None


@notice(deck.QUESTION)
async def verdict_in_place_of_question(
    notice: Notice, appearance: Appearance, *, store: Store, computer: Computer
) -> Screen | None:
    if notice.final and notice.message:
        with suppress(Refusal):
            puzzle = await deck.own_puzzle(store.db.reader, notice.player or "", notice.subject)
            return await _verdict_screen(await deck.last_verdict(store, computer, puzzle), appearance)
    return None


async def _unanswered(ctx: Context, store: Store, computer: Computer, puzzle_id: int, answers: int) -> PuzzleRow:
    """The puzzle that a button names. If it is answered, its message gets the verdict and the press is refused."""
    puzzle = await deck.own_puzzle(store.db.reader, ctx.actor.id, puzzle_id)
    if puzzle.answers != answers:
        answered = await deck.last_verdict(store, computer, puzzle)
        await ctx.update(await _verdict_screen(answered, await ctx.appearance(store)))
    return await deck.open_puzzle(store.db.reader, ctx.actor.id, puzzle_id, answers)


async def _ask_next(
    ctx: Context, store: Store, computer: Computer, door: StudyDoor, only: Variant | None, usual: Variant
) -> None:
    asked = await deck.deal(store, ctx.actor, only, usual)
    if refusal := await computer.unavailable(VARIANTS[asked.variant]):
        raise refusal

    async def remember(message: str) -> None:
        # Without the record, the message gets its verdict at the next press.
        with suppress(StorageError):
            await deck.note_question(store, ctx.actor, asked, message)

    await ctx.post(await _question(ctx, asked, door).screen(ctx, store), remember)


def _question(ctx: Context, asked: PuzzleRow, door: StudyDoor) -> Question:
    t, named = ctx.t, (ctx.actor.id, asked.id, asked.answers)
    board = door.buttons(t("Open board"), ctx.actor.id, deck.puzzle_name(asked))
    give_up = Button(t("Show the answer"), GIVE_UP(*named))
    return Question(
        deck.match_of(asked), heading_text(asked, t), partial(TRY, *named), partial(SOLVE, *named), (*board, give_up)
    )


async def _judge(ctx: Context, store: Store, computer: Computer, asked: PuzzleRow, word: str | None) -> None:
    pressed = ctx.request.message if isinstance(ctx.request, Press) else None
    answered = await deck.answer(store, computer, ctx.actor, asked, word, pressed)
    await ctx.update(await _verdict_screen(answered, await ctx.appearance(store)))


async def _verdict_screen(answered: Answered, appearance: Appearance) -> Screen:
    t, puzzle, match = appearance.t, answered.puzzle, deck.match_of(answered.puzzle)
    scene = decision_scene(match, appearance, answered.verdict.hint.best)
    text = await in_thread(verdict_text, answered, t)
    onward = Button(t("Next puzzle"), NEXT(puzzle.player, puzzle.variant), Tone.MAIN)
    return Screen(text, ((onward,),), await board_picture(scene, match.variant, t), private=True)


@button(KEEP)
async def keep_as_puzzle(ctx: Context, review_id: int, event: int, *, store: Store, door: StudyDoor) -> None:
    studied = (await load_pages(ctx, store, door, review_id)).studied
    mistake = next((mistake for mistake in studied.review.mistakes if mistake.index == event), None)
    if mistake is None:
        raise registry.unknown_button()
    await deck.keep(store, ctx.actor, mistake, mistake.seat == studied.own_seat)
    await ctx.note(ctx.t.text("It is among your puzzles now. See /puzzle."))
