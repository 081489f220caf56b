"""/rules."""

from dataclasses import replace

from bot.engine import SINGLE_GAME, VARIANTS, Game, Match, Phase, Variant, parse_play, parse_position
from bot.play.terms import last_terms

from .. import tokens
from ..ask import Ask
from ..lessons import LESSONS
from ..ports import Command
from ..scenes import position_scene, with_arrows, with_marks
from ..screen import Button, Screen, Tone
from ..screens.board import board_picture
from ..screens.phrases import bold, colour, lines
from ..words import game_option


async def rules(ask: Ask, command: Command) -> None:
    await open_rules(ask, game_option(command))


async def open_rules(ask: Ask, variant: Variant | None = None) -> None:
    await ask.post(await _screen(ask, variant or (await last_terms(ask.club, ask.chat)).variant, 0))


async def turn_page(ask: Ask, game: str, page: int, button: str) -> None:
    """`button` only keeps two buttons that lead to the same page apart."""
    await ask.update(await _screen(ask, VARIANTS[tokens.one_of(game, VARIANTS)], page))


async def _screen(ask: Ask, variant: Variant, page: int) -> Screen:
    t, me, pages = ask.t, ask.actor.id, len(LESSONS[variant])
    page %= pages
    lesson = LESSONS[variant][page]
    position = parse_position(variant, lesson.position) if lesson.position else variant.start
    match = Match(variant, SINGLE_GAME, Game(position, 0, Phase.MOVE if lesson.dice else Phase.ROLL, lesson.dice))
    scene = position_scene(match, await ask.look(), (colour(0, t), colour(1, t)), viewer=0)
    if lesson.play:
        scene = with_arrows(scene, 0, parse_play(match.tree, lesson.play).steps, "hint")
    else:
        scene = with_marks(scene, match)
    picture = await board_picture(replace(scene, note=f"{page + 1} / {pages}"), variant, t, ask.services.background)
    rows = (
        (
            Button("◀", tokens.RULES(me, variant.name, (page - 1) % pages, "back")),
            Button("▶", tokens.RULES(me, variant.name, page + 1, "next"), Tone.MAIN),
        ),
        tuple(Button(t(v.title), tokens.RULES(me, v.name, 0, "game")) for v in VARIANTS.values() if v is not variant),
    )
    return Screen(lines(bold(f"{t(variant.title)}: {t(lesson.title)}"), t(lesson.text)), rows, picture)
