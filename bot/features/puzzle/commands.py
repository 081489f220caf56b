"""/puzzle: a player's own puzzles, and a group's daily one, which each member answers out of the others' sight."""

from contextlib import suppress
from functools import partial

from bot.computer import Computer
from bot.core.store import StorageError, Store
from bot.engine import VARIANTS, Refusal, Variant
from bot.engine.errors import N_
from bot.features.club.actions import club_of, last_terms
from bot.features.coach.commands.review import load_pages
from bot.features.coach.commands.studies import StudyButtons
from bot.features.coach.screens.progress import DRILL
from bot.features.coach.screens.review import KEEP
from bot.features.match.commands.options import game_named
from bot.features.match.commands.turns import typed_play_takers
from bot.i18n.language import Language
from bot.i18n.text import Span, bold, joined
from bot.i18n.words import phrases
from bot.messaging import registry
from bot.messaging.appearance import Appearance
from bot.messaging.context import Context
from bot.messaging.menus import GAME
from bot.messaging.notices import Notice
from bot.messaging.platform import Command, Press
from bot.messaging.registry import ButtonType, Option, button, command, link, notice
from bot.messaging.screen import Button, Screen
from bot.messaging.zones import moment_text

from . import model
from .actions import daily, deck, typed
from .actions.daily import DailyRow
from .actions.deck import PuzzleRow
from .model import match_of, require_whole
from .screens import (
    NEXT,
    OPEN_DAILY,
    Question,
    daily_answer_screen,
    daily_result_screen,
    daily_screen,
    heading_text,
    verdict_screen,
)

# Each names the puzzle, and how often it had been answered.
TRY = ButtonType("try", "nnwn", owned=True)
SOLVE = ButtonType("solve", "nnw", owned=True)
GIVE_UP = ButtonType("reveal", "nn", owned=True)

_DAILY_OPTION = Option(
    "daily",
    N_("For admins: a puzzle for this chat each day"),
    choices={"on": N_("Post one each day"), "off": N_("Stop posting them")},
)
DAILY_TRY = ButtonType("daily-try", "wwn", owned=True)
DAILY_SOLVE = ButtonType("daily-is", "ww", owned=True)

_DAILY_LINK = "daily-"


@command(
    "puzzle",
    N_("A position to solve"),
    GAME,
    _DAILY_OPTION,
    order=115,
    help=N_("/puzzle sets you a position, from your own blunders first. In a group, /puzzle daily posts one each day."),
)
async def puzzle(
    ctx: Context, command: Command, *, store: Store, computer: Computer, study_buttons: StudyButtons
) -> None:
    words = list(phrases(command.text, "daily"))
    switches = {command.options.get("daily"), *(phrase.meaning for phrase in words)}
    game = command.options.get("game") or " ".join(phrase.text for phrase in words if not phrase.kind)
    variant = game_named(game) if game else None
    if "off" in switches:
        await _stop_daily(ctx, store)
    elif "on" in switches:
        await _start_daily(ctx, store, computer, variant)
    else:
        await _ask_next(
            ctx, store, computer, study_buttons, variant, (await last_terms(store, ctx.chat, ctx.t)).variant
        )


@button(NEXT)
async def next_puzzle(
    ctx: Context, game: str, *, store: Store, computer: Computer, study_buttons: StudyButtons
) -> None:
    """Ask whatever is due, or else one of the same game. It is a new message, so a double tap loses no verdict."""
    await _ask_next(ctx, store, computer, study_buttons, None, VARIANTS[registry.one_of(game, VARIANTS)])


@button(DRILL)
async def drill(
    ctx: Context, game: str, kind: str, *, store: Store, computer: Computer, study_buttons: StudyButtons
) -> None:
    asked = await deck.deal_of_kind(store, ctx.actor, VARIANTS[registry.one_of(game, VARIANTS)], kind)
    await _post_question(ctx, store, computer, study_buttons, asked)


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
    study_buttons: StudyButtons,
) -> None:
    """Show a puzzle with these steps made. With quick play, a whole play is judged at once."""
    asked = await _unanswered(ctx, store, computer, puzzle_id, answers)
    question = _question(ctx, asked, study_buttons)
    if ctx.actor.profile.quick_play and model.is_whole_play(question.match, steps):
        await _judge(ctx, store, computer, asked, steps)
    else:
        await deck.mark_shown(store, ctx.actor, asked)
        await ctx.update(await question.screen(await ctx.appearance(store), ctx.platform.most_rows, steps, picked))


@button(SOLVE)
@button(GIVE_UP)
async def solve(
    ctx: Context, puzzle_id: int, answers: int, word: str | None = None, *, store: Store, computer: Computer
) -> None:
    """Judge an answer, or with no word show the solution."""
    asked = await _unanswered(ctx, store, computer, puzzle_id, answers)
    if word is not None:
        require_whole(match_of(asked), word)
    await _judge(ctx, store, computer, asked, word)


@typed_play_takers.add(20)
async def answer_typed(ctx: Context, store: Store, computer: Computer, play: str) -> bool:
    """Judge the play of a /move if it is meant for a puzzle, and return whether it was."""
    if not play:
        return False
    if asked := await typed.own_puzzle_shown(store, ctx.actor):
        await _judge(ctx, store, computer, asked, await typed.answer_word(store, ctx.actor, match_of(asked), play))
    elif today := await typed.groups_puzzle_shown(store, ctx.actor, _DAILY_LINK, daily.open_daily):
        await solve_daily(
            ctx, today.code, await typed.answer_word(store, ctx.actor, match_of(today), play), store=store
        )
    else:
        await typed.require_match_is_newest(store, ctx.actor)
        return False
    return True


@notice(deck.QUESTION)
async def verdict_in_place_of_question(
    notice: Notice, appearance: Appearance, *, store: Store, computer: Computer
) -> Screen | None:
    """Turn a question's message into its verdict, once the puzzle is answered elsewhere."""
    if notice.final and notice.message:
        with suppress(Refusal):
            puzzle = await deck.own_puzzle(store.db.reader, notice.player or "", notice.subject)
            return await verdict_screen(await deck.last_verdict(store, computer, puzzle), appearance)
    return None


async def _unanswered(ctx: Context, store: Store, computer: Computer, puzzle_id: int, answers: int) -> PuzzleRow:
    """The puzzle that a button names. If it is answered, its message gets the verdict and the press is refused."""
    puzzle = await deck.own_puzzle(store.db.reader, ctx.actor.id, puzzle_id)
    if puzzle.answers != answers:
        answered = await deck.last_verdict(store, computer, puzzle)
        await ctx.update(await verdict_screen(answered, await ctx.appearance(store)))
    return await deck.open_puzzle(store.db.reader, ctx.actor.id, puzzle_id, answers)


async def _ask_next(
    ctx: Context, store: Store, computer: Computer, study_buttons: StudyButtons, only: Variant | None, usual: Variant
) -> None:
    await _post_question(ctx, store, computer, study_buttons, await deck.deal(store, ctx.actor, only, usual))


async def _post_question(
    ctx: Context, store: Store, computer: Computer, study_buttons: StudyButtons, asked: PuzzleRow
) -> None:
    """Post a puzzle, and remember its message."""
    if refusal := await computer.unavailable(VARIANTS[asked.variant]):
        raise refusal

    async def remember(message: str) -> None:
        # Without the record, the message gets its verdict at the next press.
        with suppress(StorageError):
            await deck.note_question(store, ctx.actor, asked, message)

    await ctx.post(
        await _question(ctx, asked, study_buttons).screen(await ctx.appearance(store), ctx.platform.most_rows), remember
    )


def _question(ctx: Context, asked: PuzzleRow, study_buttons: StudyButtons) -> Question:
    t, named = ctx.t, (ctx.actor.id, asked.id, asked.answers)
    board = study_buttons.buttons(t("Open board"), ctx.actor.id, model.puzzle_name(asked))
    give_up = Button(t("Show the answer"), GIVE_UP(*named))
    return Question(
        match_of(asked), heading_text(asked, t), partial(TRY, *named), partial(SOLVE, *named), (*board, give_up)
    )


async def _judge(ctx: Context, store: Store, computer: Computer, asked: PuzzleRow, word: str | None) -> None:
    """Record an answer, and show its verdict."""
    pressed = ctx.request.message if isinstance(ctx.request, Press) else None
    answered = await deck.answer(store, computer, ctx.actor, asked, word, pressed)
    await ctx.update(await verdict_screen(answered, await ctx.appearance(store)))


@button(KEEP)
async def keep_as_puzzle(
    ctx: Context, review_id: int, event: int, *, store: Store, study_buttons: StudyButtons
) -> None:
    viewed = (await load_pages(ctx, store, study_buttons, review_id)).viewed
    mistake = next((mistake for mistake in viewed.review.mistakes if mistake.index == event), None)
    if mistake is None:
        raise registry.unknown_button()
    await deck.keep(store, ctx.actor, mistake, mistake.seat == viewed.own_seat)
    await ctx.note(ctx.t.text("It is among your puzzles now. See /puzzle."))


async def _start_daily(ctx: Context, store: Store, computer: Computer, variant: Variant | None) -> None:
    await _require_admin(ctx)
    t, variant = ctx.t, variant or (await last_terms(store, ctx.chat, ctx.t)).variant
    if refusal := await computer.unavailable(variant):
        raise refusal
    if await daily.start(store, ctx.actor, variant):
        await ctx.confirm()
    else:
        await ctx.note(t.text("Today's puzzle is still open. The next will be of {game}.", game=t(variant.title)))


async def _stop_daily(ctx: Context, store: Store) -> None:
    await _require_admin(ctx)
    await daily.stop(store, ctx.actor)
    await ctx.post(Screen(ctx.t.text("Today's puzzle is the last. Its answer will come when it closes.")))


async def _require_admin(ctx: Context) -> None:
    if ctx.chat.private:
        raise Refusal("A daily puzzle is for a group. Here, send /puzzle whenever you like.")
    await ctx.require_admin()


@notice(daily.DAILY)
async def daily_announcement(notice: Notice, appearance: Appearance, *, store: Store) -> Screen | None:
    today = await daily.get(store, notice.subject)
    if today is None or (today.solution is not None and not notice.message):
        return None
    return await daily_screen(today, await _closing_time(store, today, appearance.t), appearance)


@notice(daily.DAILY_RESULT)
async def daily_result(notice: Notice, appearance: Appearance, *, store: Store) -> Screen | None:
    found = await daily.result(store, notice.subject)
    return await daily_result_screen(found, appearance) if found else None


@link(_DAILY_LINK)
@button(OPEN_DAILY)
async def open_daily(ctx: Context, code: str, *, store: Store) -> None:
    today = await daily.open_daily(store.db.reader, code)
    if not await led_to_private(ctx, _DAILY_LINK + code):
        await deck.mark_shown(store, ctx.actor, link=_DAILY_LINK + code)
        await ctx.post(await _daily_question(ctx, today).screen(await ctx.appearance(store), ctx.platform.most_rows))


async def led_to_private(ctx: Context, payload: str) -> bool:
    """Where a group has no private replies, lead to the bot's own chat with this link. Returns whether it did."""
    address = None if ctx.chat.private or ctx.platform.shows_privately else ctx.platform.start_link(payload)
    if address:
        await ctx.confirm(link=address)
    return bool(address)


@button(DAILY_TRY)
async def try_daily_steps(ctx: Context, code: str, steps: str, picked: int, *, store: Store) -> None:
    question = _daily_question(ctx, await daily.open_daily(store.db.reader, code))
    if ctx.actor.profile.quick_play and model.is_whole_play(question.match, steps):
        await solve_daily(ctx, code, steps, store=store)
    else:
        await deck.mark_shown(store, ctx.actor, link=_DAILY_LINK + code)
        await ctx.update(await question.screen(await ctx.appearance(store), ctx.platform.most_rows, steps, picked))


@button(DAILY_SOLVE)
async def solve_daily(ctx: Context, code: str, word: str, *, store: Store) -> None:
    today = await daily.open_daily(store.db.reader, code)
    require_whole(match := match_of(today), word)
    await daily.answer(store, ctx.actor, code, word)
    await deck.mark_shown(store, ctx.actor)
    closing, change = await _closing_time(store, today, ctx.t), DAILY_TRY(ctx.actor.id, code, "", 0)
    await ctx.update(await daily_answer_screen(match, word, closing, change, await ctx.appearance(store)))


def _daily_question(ctx: Context, today: DailyRow) -> Question:
    named, heading = (ctx.actor.id, today.code), joined(bold(ctx.t("🧩 The daily puzzle")))
    return Question(match_of(today), heading, partial(DAILY_TRY, *named), partial(DAILY_SOLVE, *named))


async def _closing_time(store: Store, today: DailyRow, t: Language) -> Span:
    return moment_text(today.closes_at, (await club_of(store, today.community)).time_zone, t)
