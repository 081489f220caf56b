"""/hint."""

import re

from bot.computer import Computer, Hint
from bot.core import sharing
from bot.core.store import Store
from bot.core.tasks import in_thread
from bot.engine import Match, Phase, Refusal, Variant, parse_dice
from bot.engine.errors import N_
from bot.engine.referee import with_game
from bot.features.coach.actions import hints
from bot.features.coach.screens import advice
from bot.features.match.actions.saving import get_match
from bot.features.match.commands.options import game_named
from bot.features.match.model.stored import StoredMatch
from bot.features.match.model.terms import Terms
from bot.features.match.screens.board import board_picture
from bot.features.match.screens.phrases import dice_text, seat_names, terms_text
from bot.formats import read_position, write_position
from bot.formats.ids import find_id
from bot.formats.positions import sort_words
from bot.i18n.language import Language
from bot.i18n.text import Text, bold, code, joined, lines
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
    if refusal := await computer.unavailable(match.variant):
        raise refusal
    if games := await hints.at_stake(store, actor, match):
        return await ctx.post(_question(ctx, games))
    return await ctx.post(await _screen(ctx, store, match, await _ask(store, computer, actor.id, match)))


@button(HINT_ANYWAY)
async def hint_anyway(ctx: Context, match_id: int, turn: int, *, store: Store, computer: Computer) -> None:
    actor = ctx.actor
    match = _decision(hints.advisable(await get_match(store, match_id), actor, turn))
    screen = await _screen(ctx, store, match, await _ask(store, computer, actor.id, match))
    await hints.mark_hinted(store, actor, [stored.id for stored in await hints.at_stake(store, actor, match)])
    await ctx.update(screen)


async def _ask(store: Store, computer: Computer, player: str, match: Match) -> Hint:
    async with sharing.job_slot(store, player):
        return await computer.hint(match, asker=player)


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
    """A paste stays whole, and a typed line loses its small words."""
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
    return with_game(stored.match, steps=())


def _question(ctx: Context, games: list[StoredMatch]) -> Screen:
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


async def _screen(ctx: Context, store: Store, match: Match, found: Hint) -> Screen:
    t = ctx.t
    told = await in_thread(_plays, match, found, t) if match.game.phase is Phase.MOVE else _cube(match, found, t)
    scene = advice.decision_scene(match, await ctx.appearance(store), found.best)
    return Screen(told, picture=await board_picture(scene, match.variant, t), private=True)


def _plays(match: Match, found: Hint, t: Language) -> Text:
    plays = found.plays
    why = advice.reasons_text(match, plays[1], plays[0], t) if len(plays) > 1 and not advice.are_level(plays) else ""
    return advice.first_that_fits(
        lines(
            bold(t("Best plays for {dice}", dice=dice_text(match.tree.dice))),
            advice.stakes_text(match, t),
            "",
            advice.plays_text(match, plays[:count], t),
            lines("", t("Why the first, and not the second? {reasons}", reasons=why)) if why else None,
            "",
            code(write_position(match)),
        )
        for count in range(len(plays), 0, -1)
    )


def _cube(match: Match, found: Hint, t: Language) -> Text:
    own, verdict = found.prospects, advice.cube_verdict(match, found.best, found.cube, t)
    return lines(
        bold(t("Best: {action}", action=verdict)),
        advice.stakes_text(match, t),
        "",
        t("Your equity: {equity}", equity=f"{own.equity:+z.3f}"),
        t("Your chances: {chances}", chances=advice.chances_text(match, own.chances, t)),
        advice.chances_key(match, t),
        lines("", advice.cube_text(match, found.cube, t)) if found.cube else None,
        "",
        code(write_position(match)),
    )
