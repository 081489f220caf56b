"""/rules."""

from dataclasses import replace

from bot.engine import VARIANTS, Variant
from bot.engine.errors import N_
from bot.i18n.text import bold, lines
from bot.play.lobby.terms import last_terms
from bot.play.store import Store
from bot.presentation.board import board_picture
from bot.presentation.lessons import page_scene
from bot.presentation.phrases import in_rows
from bot.presentation.screen import Button, Screen, Tone

from .. import tokens
from ..exchange import Exchange
from ..menus import GAME
from ..options import game_option
from ..ports import Command
from ..registry import button, command
from ..tokens import Verb
from .learn import learn_button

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
    t, me, pages = exchange.t, exchange.actor.id, len(variant.pages)
    page %= pages
    lesson = variant.pages[page]
    scene = page_scene(variant, lesson, await exchange.look(store))
    picture = await board_picture(replace(scene, note=f"{page + 1} / {pages}"), variant, t)
    rows = (
        (
            Button("◀", RULES(me, variant.name, (page - 1) % pages, "back")),
            Button("▶", RULES(me, variant.name, page + 1, "next"), Tone.MAIN),
        ),
        (learn_button(exchange, variant, t("🎓 Learn it by playing")),),
        *in_rows([Button(t(v.title), RULES(me, v.name, 0, "game")) for v in VARIANTS.values() if v is not variant], 3),
    )
    return Screen(lines(bold(f"{t(variant.title)}: {t(lesson.title)}"), t(lesson.text)), rows, picture)
