"""/puzzle."""

from contextlib import suppress
from functools import partial

from bot.computer import Computer
from bot.engine import VARIANTS, Refusal, Variant
from bot.engine.errors import N_
from bot.i18n.words import phrases
from bot.play import studies
from bot.play.lobby.terms import last_terms
from bot.play.notices import Notice
from bot.play.puzzles import deck
from bot.play.puzzles.deck import Answered, PuzzleRow
from bot.play.puzzles.typed import typed_answer
from bot.play.store import StorageError, Store
from bot.presentation.advice import decision_scene
from bot.presentation.board import board_picture
from bot.presentation.puzzles import heading_text, verdict_text
from bot.presentation.scenes import Look
from bot.presentation.screen import Button, Screen, Tone
from bot.runtime.threads import in_thread

from .. import tokens
from ..exchange import Exchange
from ..menus import GAME
from ..options import game_named
from ..ports import Command, Press
from ..registry import Option, button, command, notice
from ..solving import Question, require_whole
from ..tokens import Verb
from . import daily_puzzle
from .study import StudyDoor

# Each names the puzzle, and how often it had been answered.
TRY = Verb("try", "nnwn", owned=True)
SOLVE = Verb("solve", "nnw", owned=True)
GIVE_UP = Verb("reveal", "nn", owned=True)
NEXT = Verb("puzzle", "w", owned=True)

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
async def puzzle(exchange: Exchange, command: Command, *, store: Store, computer: Computer, door: StudyDoor) -> None:
    typed = list(phrases(command.text, "daily"))
    switches = {command.options.get("daily"), *(phrase.meaning for phrase in typed)}
    game = command.options.get("game") or " ".join(phrase.text for phrase in typed if not phrase.kind)
    variant = game_named(game) if game else None
    if "off" in switches:
        await daily_puzzle.stop(exchange, store)
    elif "on" in switches:
        await daily_puzzle.start(exchange, store, computer, variant)
    else:
        await _ask_next(exchange, store, computer, door, variant, (await last_terms(store, exchange.chat)).variant)


@button(NEXT)
async def next_puzzle(exchange: Exchange, game: str, *, store: Store, computer: Computer, door: StudyDoor) -> None:
    """Whatever is due, and after that more of the same game. It is a new message, so a double tap loses no verdict."""
    await _ask_next(exchange, store, computer, door, None, VARIANTS[tokens.one_of(game, VARIANTS)])


@button(TRY)
async def try_steps(
    exchange: Exchange,
    puzzle_id: int,
    answers: int,
    steps: str,
    picked: int,
    *,
    store: Store,
    computer: Computer,
    door: StudyDoor,
) -> None:
    asked = await _unanswered(exchange, store, computer, puzzle_id, answers)
    question = _question(exchange, asked, door)
    if question.ends_at(exchange, steps):
        await _judge(exchange, store, computer, asked, steps)
    else:
        await deck.mark_shown(store, exchange.actor, asked)
        await exchange.update(await question.screen(exchange, store, steps, picked))


@button(SOLVE)
@button(GIVE_UP)
async def solve(
    exchange: Exchange, puzzle_id: int, answers: int, word: str | None = None, *, store: Store, computer: Computer
) -> None:
    asked = await _unanswered(exchange, store, computer, puzzle_id, answers)
    if word is not None:
        require_whole(deck.match_of(asked), word)
    await _judge(exchange, store, computer, asked, word)


async def answer_typed(exchange: Exchange, store: Store, computer: Computer, play: str) -> bool:
    """Whether the play of a /move was an answer to a puzzle."""
    if found := await typed_answer(store, exchange.actor, play):
        await _judge(exchange, store, computer, *found)
    return found is not None


@notice(deck.QUESTION)
async def verdict_in_place_of_question(
    notice: Notice, look: Look, *, store: Store, computer: Computer
) -> Screen | None:
    if notice.final and notice.message:
        with suppress(Refusal):
            puzzle = await deck.own_puzzle(store.db.reader, notice.player or "", notice.subject)
            return await _verdict_screen(await deck.last_verdict(store, computer, puzzle), look)
    return None


async def _unanswered(exchange: Exchange, store: Store, computer: Computer, puzzle_id: int, answers: int) -> PuzzleRow:
    """The puzzle that a button names. If it is answered, its message gets the verdict and the press is refused."""
    puzzle = await deck.own_puzzle(store.db.reader, exchange.actor.id, puzzle_id)
    if puzzle.answers != answers:
        answered = await deck.last_verdict(store, computer, puzzle)
        await exchange.update(await _verdict_screen(answered, await exchange.look(store)))
    return await deck.open_puzzle(store.db.reader, exchange.actor.id, puzzle_id, answers)


async def _ask_next(
    exchange: Exchange, store: Store, computer: Computer, door: StudyDoor, only: Variant | None, usual: Variant
) -> None:
    asked = await deck.deal(store, exchange.actor, only, usual)
    if refusal := await computer.unavailable(VARIANTS[asked.variant]):
        raise refusal

    async def remember(message: str) -> None:
        # Without the record, the message gets its verdict at the next press.
        with suppress(StorageError):
            await deck.note_question(store, exchange.actor, asked, message)

    await exchange.post(await _question(exchange, asked, door).screen(exchange, store), remember)


def _question(exchange: Exchange, asked: PuzzleRow, door: StudyDoor) -> Question:
    t, named = exchange.t, (exchange.actor.id, asked.id, asked.answers)
    board = door.buttons(t("Open board"), exchange.actor.id, studies.puzzle_name(asked))
    give_up = Button(t("Show the answer"), GIVE_UP(*named))
    return Question(
        deck.match_of(asked), heading_text(asked, t), partial(TRY, *named), partial(SOLVE, *named), (*board, give_up)
    )


async def _judge(exchange: Exchange, store: Store, computer: Computer, asked: PuzzleRow, word: str | None) -> None:
    pressed = exchange.request.message if isinstance(exchange.request, Press) else None
    answered = await deck.answer(store, computer, exchange.actor, asked, word, pressed)
    await exchange.update(await _verdict_screen(answered, await exchange.look(store)))


async def _verdict_screen(answered: Answered, look: Look) -> Screen:
    t, puzzle, match = look.t, answered.puzzle, deck.match_of(answered.puzzle)
    scene = decision_scene(match, look, answered.verdict.hint.best)
    text = await in_thread(verdict_text, answered, t)
    onward = Button(t("Next puzzle"), NEXT(puzzle.player, puzzle.variant), Tone.MAIN)
    return Screen(text, ((onward,),), await board_picture(scene, match.variant, t), private=True)
