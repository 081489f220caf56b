"""/rules."""

from dataclasses import replace

from bot.engine import SINGLE_GAME, VARIANTS, Game, Match, Phase, Variant, parse_play, parse_position
from bot.engine.errors import N_
from bot.i18n.text import bold, lines
from bot.play.lobby.terms import last_terms
from bot.play.store import Store
from bot.presentation.board import board_picture
from bot.presentation.lessons import LESSONS
from bot.presentation.phrases import colour
from bot.presentation.scenes import position_scene, with_arrows, with_marks
from bot.presentation.screen import Button, Screen, Tone

from .. import tokens
from ..exchange import Exchange
from ..menus import GAME
from ..options import game_option
from ..ports import Command
from ..registry import button, command
from ..tokens import Verb

RULES = Verb("rules", "wnw", owned=True)


@command(
    "rules", N_("How to play"), GAME, order=140, help=N_("/rules teaches each game. /settings and /forget are yours.")
)
async def rules(exchange: Exchange, command: Command, *, store: Store) -> None:
    await open_rules(exchange, store, game_option(command))


async def open_rules(exchange: Exchange, store: Store, variant: Variant | None = None) -> None:
    await exchange.post(await _screen(exchange, store, variant or (await last_terms(store, exchange.chat)).variant, 0))


@button(RULES)
async def turn_page(exchange: Exchange, variant: str, page: int, pressed: str, *, store: Store) -> None:
    """`pressed` only keeps two buttons that lead to the same page apart."""
    await exchange.update(await _screen(exchange, store, VARIANTS[tokens.one_of(variant, VARIANTS)], page))


async def _screen(exchange: Exchange, store: Store, variant: Variant, page: int) -> Screen:
    t, me, pages = exchange.t, exchange.actor.id, len(LESSONS[variant])
    page %= pages
    lesson = LESSONS[variant][page]
    position = parse_position(variant, lesson.position) if lesson.position else variant.start
    match = Match(variant, SINGLE_GAME, Game(position, 0, Phase.MOVE if lesson.dice else Phase.ROLL, lesson.dice))
    scene = position_scene(match, await exchange.look(store), (colour(0, t), colour(1, t)), viewer=0)
    if lesson.play:
        scene = with_arrows(scene, 0, parse_play(match.tree, lesson.play).steps, "hint")
    else:
        scene = with_marks(scene, match)
    picture = await board_picture(replace(scene, note=f"{page + 1} / {pages}"), variant, t)
    rows = (
        (
            Button("◀", RULES(me, variant.name, (page - 1) % pages, "back")),
            Button("▶", RULES(me, variant.name, page + 1, "next"), Tone.MAIN),
        ),
        tuple(Button(t(v.title), RULES(me, v.name, 0, "game")) for v in VARIANTS.values() if v is not variant),
    )
    return Screen(lines(bold(f"{t(variant.title)}: {t(lesson.title)}"), t(lesson.text)), rows, picture)
