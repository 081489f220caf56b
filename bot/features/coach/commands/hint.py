"""/hint: the best plays in the player's own game against the computer, or in a position that they give."""

import re
from collections.abc import Callable, Iterable
from typing import NamedTuple

from bot.computer import Computer
from bot.core.child_jobs import ChildJobs
from bot.core.hooks import Hook
from bot.core.store import Store
from bot.core.tasks import in_thread
from bot.engine import Dice, Match, Phase, Refusal, Variant, parse_dice
from bot.engine.errors import N_
from bot.engine.referee import with_game
from bot.features.coach.actions import guard, hints
from bot.features.coach.actions.guard import InLiveMatch, WouldUnrate
from bot.features.coach.commands.downloads import is_position_file, read_attached
from bot.features.coach.commands.studies import StudyButtons
from bot.features.coach.model.positions import position_code, position_of
from bot.features.coach.screens import advice
from bot.features.coach.screens.advice import HINT_AT, cube_hint_text, play_hint_text, unrating_text
from bot.features.match.actions.saving import get_match
from bot.features.match.commands.computer import require_computer
from bot.features.match.commands.options import game_named
from bot.features.match.model.stored import StoredMatch
from bot.features.match.screens.board import board_picture
from bot.formats import read_position, read_position_file
from bot.formats.ids import find_id
from bot.formats.positions import sort_words
from bot.i18n.words import without_small_words
from bot.messaging.context import Context, note_unused
from bot.messaging.menus import GAME, cancel_button
from bot.messaging.platform import Command
from bot.messaging.registry import ButtonType, Option, button, command
from bot.messaging.screen import Button, Screen, Tone, in_rows

HINT_ANYWAY = ButtonType("hint", "nn", owned=True)
POSITION_OPTIONS = (
    GAME,
    Option("position", N_("Position text, an XGID or a GNU ID")),
    Option("dice", N_("The roll, such as 31")),
)

board_buttons = Hook[Callable[[Context, StudyButtons, Match], Iterable[Button]]]()
"""Each returns the buttons that open a hint's position on a web board."""
hint_buttons = Hook[Callable[[Context, Match], Iterable[Button]]]()
"""Each returns buttons for what else can be done with a hint's position."""

_LONGEST_OPTIONS = 100


class Asked(NamedTuple):
    """What a command names without a position."""

    variant: Variant | None
    dice: Dice | None


@command(
    "hint",
    N_("The best plays"),
    *POSITION_OPTIONS,
    order=100,
    help=N_("/hint, /analyse and /review coach you, and /export gives a match as a file."),
)
async def hint(
    ctx: Context, command: Command, *, store: Store, computer: Computer, study_buttons: StudyButtons, jobs: ChildJobs
) -> None:
    asked = await read_command(ctx, command, store, jobs)
    if isinstance(asked, Asked):
        if asked.dice:
            raise Refusal("Give a position with those dice, or send /hint alone for your own game.")
        asked = _decision(await hints.own_game(store, ctx.actor, asked.variant))
    await show_hint(ctx, store, computer, study_buttons, asked)


@button(HINT_ANYWAY)
async def hint_anyway(
    ctx: Context, match_id: int, turn: int, *, store: Store, computer: Computer, study_buttons: StudyButtons
) -> None:
    """Show a hint that makes a win unrated, once the player has agreed."""
    stored = hints.require_advisable(await get_match(store, match_id), ctx.actor, turn)
    await show_hint(ctx, store, computer, study_buttons, _decision(stored), guard.consent_to([stored]))


@button(HINT_AT)
async def hint_at(
    ctx: Context, code: str, consent: int, *, store: Store, computer: Computer, study_buttons: StudyButtons
) -> None:
    await show_hint(ctx, store, computer, study_buttons, position_of(code), consent)


async def show_hint(
    ctx: Context, store: Store, computer: Computer, study_buttons: StudyButtons, match: Match, consent: int = 0
) -> None:
    """Post a position's hint, or first ask whether it may unrate a win. With `consent` it replaces that question."""
    t = ctx.t
    await require_computer(ctx, computer, match.variant)
    try:
        found = await hints.judge(store, computer, ctx.actor.id, match, consent)
    except WouldUnrate as question:
        return await ask_to_unrate(ctx, question, _agreeing_token(ctx.actor.id, question, match), t("Show the hint"))
    except InLiveMatch as refusal:
        raise (refusal.in_private() if ctx.chat.private else refusal) from None
    text = (
        await in_thread(play_hint_text, match, found, t)
        if match.game.phase is Phase.MOVE
        else cube_hint_text(match, found, t)
    )
    rows = in_rows([each for offer in board_buttons for each in offer(ctx, study_buttons, match)], 1)
    rows += in_rows([each for offer in hint_buttons for each in offer(ctx, match)], 2)
    scene = advice.decision_scene(match, await ctx.appearance(store), found.best)
    screen = Screen(text, rows, await board_picture(scene, match.variant, t), private=True)
    return await (ctx.update if consent else ctx.post)(screen)


def _agreeing_token(player: str, question: WouldUnrate, match: Match) -> str:
    """A hint on the player's own decision names its turn, and so lapses with it."""
    code, (first, *others) = position_code(match), question.games
    if not others and position_code(first.match) == code:
        return HINT_ANYWAY(player, first.id, first.match.turn)
    return HINT_AT(player, code, question.consent)


async def permitted(
    ctx: Context, store: Store, match: Match, consent: int, again: Callable[[int], str], label: str
) -> bool:
    """Whether a position may be judged now. If that needs consent, ask: `again` makes the token that gives it."""
    try:
        await guard.permit(store, ctx.actor.id, match, consent)
    except WouldUnrate as question:
        await ask_to_unrate(ctx, question, again(question.consent), label)
        return False
    return True


async def ask_to_unrate(ctx: Context, question: WouldUnrate, token: str, label: str) -> None:
    """Ask whether to unrate a win, with the token and label of the button that agrees."""
    row = (Button(label, token, Tone.MAIN), cancel_button(ctx, ctx.t("Keep it rated")))
    await ctx.post(Screen(unrating_text(question.games, ctx.t), (row,), private=True))


async def read_command(ctx: Context, command: Command, store: Store, jobs: ChildJobs) -> Match | Asked:
    """The position that a command gives, or else its game and dice. The asker is told of words that set nothing."""
    if command.upload and is_position_file(command.upload):
        await note_unused(ctx, command.text)
        return await read_attached(ctx, command.upload, store, jobs, read_position_file)
    if command.upload and not (command.text or command.options):
        raise Refusal("I read a position only from an .xgp file. Send a match file with /review.")
    options = command.options
    variant = game_named(options["game"]) if "game" in options else None
    dice = parse_dice(options["dice"]) if "dice" in options else None
    text = _typed(command)
    words = sort_words(text[:_LONGEST_OPTIONS])
    if words.rest or words.settings or max(len(words.games), len(words.rolls)) > 1 or len(text) > _LONGEST_OPTIONS:
        match = read_position(variant, text, dice)
        await note_unused(ctx, unused_words(text))
        return match
    return Asked(variant or next(iter(words.games), None), dice or next(map(parse_dice, words.rolls), None))


def _typed(command: Command) -> str:
    """The position's text. A paste stays whole, and a typed line loses its small words."""
    text = command.options.get("position", command.text).strip()
    return text if "\n" in text else without_small_words(text)


def unused_words(text: str) -> str:
    """The words typed beside an ID that set nothing. A longer text is a paste, whose other words are no options."""
    found = None if "\n" in text else find_id(text)
    sides = (found.before, found.after) if found else ()
    return " ".join(
        side.strip() for side in sides if len(side) < _LONGEST_OPTIONS and re.search(r"\w", sort_words(side).rest)
    )


def _decision(stored: StoredMatch) -> Match:
    """The match at the start of its turn, without the steps made so far."""
    return with_game(stored.match, steps=())
