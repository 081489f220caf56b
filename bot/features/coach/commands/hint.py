"""/hint: the best plays in the player's own game against the computer, or in a position that they give."""

import re

from bot.computer import Computer
from bot.core import sharing
from bot.core.store import Store
from bot.core.tasks import in_thread
from bot.engine import Match, Phase, Refusal, Variant, parse_dice
from bot.engine.errors import N_
from bot.engine.referee import with_game
from bot.features.coach.actions import hints
from bot.features.coach.screens import advice
from bot.features.coach.screens.advice import cube_hint_text, play_hint_text
from bot.features.match.actions.saving import get_match
from bot.features.match.commands.computer import require_computer
from bot.features.match.commands.options import game_named
from bot.features.match.model.stored import StoredMatch
from bot.features.match.model.terms import Terms
from bot.features.match.screens.board import board_picture
from bot.features.match.screens.phrases import seat_names, terms_text
from bot.formats import read_position
from bot.formats.ids import find_id
from bot.formats.positions import sort_words
from bot.i18n.text import joined, lines
from bot.i18n.words import without_small_words
from bot.messaging.context import Context, note_unused
from bot.messaging.menus import GAME, cancel_button
from bot.messaging.platform import Command
from bot.messaging.registry import ButtonType, Option, button, command
from bot.messaging.screen import Button, Screen, Tone

HINT_ANYWAY = ButtonType("hint", "nn", owned=True)

_LONGEST_OPTIONS = 100


@command(
    "hint",
    N_("The best plays"),
    GAME,
    Option("position", N_("Position text, an XGID or a GNU ID")),
    Option("dice", N_("The roll, such as 31")),
    order=100,
    help=N_("/hint and /review coach you, and /export gives a match as a file."),
)
async def hint(ctx: Context, command: Command, *, store: Store, computer: Computer) -> None:
    actor, asked = ctx.actor, _asked(command)
    await note_unused(ctx, _unused(command))
    if isinstance(asked, Match):
        match = asked
        await hints.refuse_against_people(store, actor, match)
    else:
        match = _decision(await hints.own_game(store, actor, asked))
    await require_computer(ctx, computer, match.variant)
    if games := await hints.at_stake(store, actor, match):
        return await ctx.post(_unrating_question(ctx, games))
    return await ctx.post(await _hint_screen(ctx, store, match, computer))


@button(HINT_ANYWAY)
async def hint_anyway(ctx: Context, match_id: int, turn: int, *, store: Store, computer: Computer) -> None:
    """Show a hint that makes a win unrated, once the player has agreed."""
    actor = ctx.actor
    match = _decision(hints.require_advisable(await get_match(store, match_id), actor, turn))
    screen = await _hint_screen(ctx, store, match, computer)
    await hints.mark_hinted(store, actor, [stored.id for stored in await hints.at_stake(store, actor, match)])
    await ctx.update(screen)


def _asked(command: Command) -> Match | Variant | None:
    """The position, or with none the game that is named, if any."""
    options = command.options
    variant = game_named(options["game"]) if "game" in options else None
    dice = parse_dice(options["dice"]) if "dice" in options else None
    text = _typed(command)
    words = sort_words(text[:_LONGEST_OPTIONS])
    if words.rest or words.settings or len(words.games) > 1 or len(text) > _LONGEST_OPTIONS:
        return read_position(variant, text, dice)
    if dice or words.rolls:
        raise Refusal("Give a position with those dice, or send /hint alone for your own game.")
    return variant or next(iter(words.games), None)


def _typed(command: Command) -> str:
    """The position's text. A paste stays whole, and a typed line loses its small words."""
    text = command.options.get("position", command.text).strip()
    return text if "\n" in text else without_small_words(text)


def _unused(command: Command) -> str:
    """The words typed beside an ID that set nothing. A longer text is a paste, whose other words are no options."""
    text = _typed(command)
    found = None if "\n" in text else find_id(text)
    sides = (found.before, found.after) if found else ()
    return " ".join(
        side.strip() for side in sides if len(side) < _LONGEST_OPTIONS and re.search(r"\w", sort_words(side).rest)
    )


def _decision(stored: StoredMatch) -> Match:
    """The match at the start of its turn, without the steps made so far."""
    return with_game(stored.match, steps=())


def _unrating_question(ctx: Context, games: list[StoredMatch]) -> Screen:
    t, first = ctx.t, games[0]
    named = (joined(terms_text(Terms.of(stored), t), seat_names(stored, t)[1], by=" · ") for stored in games)
    text = lines(
        t("This hint would help you in:"),
        *named,
        "",
        t("If you take it, a win there will be unrated. A loss will still count."),
    )
    agree = Button(t("Show the hint"), HINT_ANYWAY(ctx.actor.id, first.id, first.match.turn), Tone.MAIN)
    return Screen(text, ((agree, cancel_button(ctx, t("Keep it rated"))),), private=True)


async def _hint_screen(ctx: Context, store: Store, match: Match, computer: Computer) -> Screen:
    t = ctx.t
    async with sharing.job_slot(store, ctx.actor.id):
        found = await computer.hint(match, asker=ctx.actor.id)
    text = (
        await in_thread(play_hint_text, match, found, t)
        if match.game.phase is Phase.MOVE
        else cube_hint_text(match, found, t)
    )
    scene = advice.decision_scene(match, await ctx.appearance(store), found.best)
    return Screen(text, picture=await board_picture(scene, match.variant, t), private=True)
