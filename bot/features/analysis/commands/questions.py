"""Ask a group: choosing the group, and each member's answer, which they give out of the others' sight."""

from functools import partial

from bot.computer import Computer
from bot.core.store import Store
from bot.features.analysis.actions import questions
from bot.features.analysis.actions.questions import QuestionRow
from bot.features.analysis.screens.actions import ASK
from bot.features.analysis.screens.questions import (
    ASK_IN,
    OPEN_QUESTION,
    announcement,
    groups_screen,
    heading_text,
    tried_screen,
)
from bot.features.coach.actions.guard import WouldUnrate
from bot.features.coach.commands.hint import ask_to_unrate
from bot.features.coach.model.positions import position_of
from bot.features.match.commands.computer import require_computer
from bot.features.match.commands.turns import typed_play_takers
from bot.features.puzzle.actions import deck, typed
from bot.features.puzzle.commands import led_to_private
from bot.features.puzzle.model import is_whole_play, require_whole
from bot.features.puzzle.screens import Question
from bot.messaging.appearance import Appearance
from bot.messaging.context import Context
from bot.messaging.menus import cancel_button
from bot.messaging.notices import Notice
from bot.messaging.platform import Platforms
from bot.messaging.registry import ButtonType, button, link, notice
from bot.messaging.screen import Screen

# Each begins with the question's code.
TRY = ButtonType("q-try", "wwn", owned=True)
SOLVE = ButtonType("q-is", "wwn", owned=True)
"""With the answer, and the consent to unrate a win."""

_LINK = "question-"


@button(ASK)
async def choose_group(ctx: Context, setting: str, *, store: Store, platforms: Platforms) -> None:
    await questions.require_askable(position_of(setting))
    if not (groups := await questions.groups_of(store, platforms, ctx.actor)):
        raise questions.no_group()
    await ctx.post(groups_screen(ctx.actor.id, setting, groups, cancel_button(ctx), ctx.t))


@button(ASK_IN)
async def ask(ctx: Context, setting: str, tag: str, consent: int, *, store: Store, platforms: Platforms) -> None:
    try:
        await questions.post(store, platforms, ctx.actor, position_of(setting), tag, consent)
    except WouldUnrate as question:
        again = ASK_IN(ctx.actor.id, setting, tag, question.consent)
        await ask_to_unrate(ctx, question, again, ctx.t("Ask a group"))
    else:
        await ctx.update(Screen(ctx.t.text("Your question is on its way to the group."), private=True))


@notice(questions.QUESTION)
async def announce(notice: Notice, appearance: Appearance, *, store: Store) -> Screen | None:
    found = await questions.with_asker(store, notice.subject)
    return await announcement(*found, appearance) if found else None


@link(_LINK)
@button(OPEN_QUESTION)
async def open_question(ctx: Context, code: str, *, store: Store, computer: Computer) -> None:
    """Ask a question privately, or show its verdict again to a member who has tried."""
    asked = await questions.with_code(store.reader, code)
    if await led_to_private(ctx, _LINK + code):
        return
    word = await questions.earlier_answer(store, ctx.actor.id, asked)
    if word is None:
        await ctx.post(await _question(ctx, store, asked))
    elif screen := await _verdict(ctx, store, computer, asked, word, 0):
        await ctx.post(screen)


@button(TRY)
async def try_steps(ctx: Context, code: str, steps: str, picked: int, *, store: Store, computer: Computer) -> None:
    asked = await questions.with_code(store.reader, code)
    if ctx.actor.profile.quick_play and is_whole_play(position_of(asked.setting), steps):
        await solve(ctx, code, steps, 0, store=store, computer=computer)
    else:
        await ctx.update(await _question(ctx, store, asked, steps, picked))


@button(SOLVE)
async def solve(ctx: Context, code: str, word: str, consent: int, *, store: Store, computer: Computer) -> None:
    asked = await questions.with_code(store.reader, code)
    require_whole(position_of(asked.setting), word)
    if screen := await _verdict(ctx, store, computer, asked, word, consent):
        await ctx.update(screen)


@typed_play_takers.add(10)
async def answer_typed(ctx: Context, store: Store, computer: Computer, play: str) -> bool:
    """Judge the play of a /move if it is meant for a question, and return whether it was."""
    asked = await typed.groups_puzzle_shown(store, ctx.actor, _LINK, questions.with_code) if play else None
    if asked:
        word = await typed.answer_word(store, ctx.actor, position_of(asked.setting), play)
        await solve(ctx, asked.code, word, 0, store=store, computer=computer)
    return asked is not None


async def _question(ctx: Context, store: Store, asked: QuestionRow, steps: str = "", picked: int = 0) -> Screen:
    """The question with these steps made. While it is before its reader, a typed play answers it."""
    await deck.mark_shown(store, ctx.actor, link=_LINK + asked.code)
    named = (ctx.actor.id, asked.code)
    question = Question(
        position_of(asked.setting), heading_text(ctx.t), partial(TRY, *named), lambda word: SOLVE(*named, word, 0)
    )
    return await question.screen(await ctx.appearance(store), ctx.platform.most_rows, steps, picked)


async def _verdict(
    ctx: Context, store: Store, computer: Computer, asked: QuestionRow, word: str, consent: int
) -> Screen | None:
    """The verdict on an answer, or None if the member has first been asked whether it may unrate a win."""
    match = position_of(asked.setting)
    await require_computer(ctx, computer, match.variant)
    try:
        tried = await questions.answer(store, computer, ctx.actor, asked.code, word, consent)
    except WouldUnrate as question:
        again = SOLVE(ctx.actor.id, asked.code, word, question.consent)
        await ask_to_unrate(ctx, question, again, ctx.t("Show the answer"))
        return None
    await deck.mark_shown(store, ctx.actor)
    return await tried_screen(ctx.actor.id, asked, match, tried, await ctx.appearance(store))
