"""/hint."""

import re

from bot.computer import Computer, Hint
from bot.engine import Match, Phase, Refusal, Variant, parse_dice
from bot.engine.errors import N_
from bot.engine.referee import with_game
from bot.formats import read_position, write_position
from bot.formats.ids import find_id
from bot.formats.positions import sort_words
from bot.i18n.language import Language
from bot.i18n.text import Text, bold, code, joined, lines
from bot.i18n.words import without_small_words
from bot.play import limits
from bot.play.lobby.terms import Terms
from bot.play.matches import hints
from bot.play.matches.stored import StoredMatch
from bot.play.store import Store
from bot.presentation import advice
from bot.presentation.board import board_picture
from bot.presentation.phrases import dice_text, seat_names, terms_text
from bot.presentation.screen import Button, Screen, Tone
from bot.runtime.threads import in_thread

from ..exchange import Exchange
from ..menus import GAME, cancel_button
from ..options import game_named, note_unused
from ..ports import Command
from ..registry import Option, button, command
from ..tokens import Verb

HINT_ANYWAY = Verb("hint", "nn", owned=True)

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
async def hint(exchange: Exchange, command: Command, *, store: Store, computer: Computer) -> None:
    actor, asked = exchange.actor, _asked(command)
    await note_unused(exchange, _unused(command))
    if isinstance(asked, Match):
        match = asked
        await hints.refuse_against_people(store, actor, match)
    else:
        match = _decision(await hints.own_game(store, actor, asked))
    if refusal := await computer.unavailable(match.variant):
        raise refusal
    if games := await hints.at_stake(store, actor, match):
        return await exchange.post(_question(exchange, games))
    return await exchange.post(await _screen(exchange, store, match, await _ask(store, computer, actor.id, match)))


@button(HINT_ANYWAY)
async def hint_anyway(exchange: Exchange, match_id: int, turn: int, *, store: Store, computer: Computer) -> None:
    actor = exchange.actor
    match = _decision(hints.advisable(await store.load(match_id), actor, turn))
    screen = await _screen(exchange, store, match, await _ask(store, computer, actor.id, match))
    await hints.mark_hinted(store, actor, [stored.id for stored in await hints.at_stake(store, actor, match)])
    await exchange.update(screen)


async def _ask(store: Store, computer: Computer, player: str, match: Match) -> Hint:
    async with limits.errand(store, player):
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


def _question(exchange: Exchange, games: list[StoredMatch]) -> Screen:
    t, first = exchange.t, games[0]
    named = (joined(terms_text(Terms.of(stored), t), seat_names(stored, t)[1], by=" · ") for stored in games)
    text = lines(
        t("This hint would help you in:"),
        *named,
        "",
        t("If you take it, a win there will be unrated. A loss will still count."),
    )
    agree = Button(t("Show the hint"), HINT_ANYWAY(exchange.actor.id, first.id, first.match.turn), Tone.MAIN)
    return Screen(text, ((agree, cancel_button(exchange, t("Keep it rated"))),), private=True)


async def _screen(exchange: Exchange, store: Store, match: Match, found: Hint) -> Screen:
    t = exchange.t
    told = await in_thread(_plays, match, found, t) if match.game.phase is Phase.MOVE else _cube(match, found, t)
    scene = advice.decision_scene(match, await exchange.look(store), found.best)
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
    own, verdict = found.own_prospects, advice.cube_verdict(match, found.best, found.cube, t, beaver=found.beaver)
    return lines(
        bold(t("Best: {action}", action=verdict)),
        advice.stakes_text(match, t),
        "",
        t("Your equity: {equity}", equity=f"{own.equity:+z.3f}"),
        t("Your chances: {chances}", chances=advice.chances_text(match, own.chances, t)),
        advice.chances_key(match, t),
        lines("", advice.cube_text(match, found.cube, t, beaver=found.beaver)) if found.cube else None,
        "",
        code(write_position(match)),
    )
