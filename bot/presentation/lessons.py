"""Draws the position on a page of /rules."""

from dataclasses import replace

from bot.engine import SINGLE_GAME, Game, Match, Phase, Variant, parse_play, parse_position
from bot.engine.position import HOME
from bot.engine.referee import with_game
from bot.engine.variant import RulesPage
from renderer import Scene

from .phrases import colour
from .scenes import Look, position_scene, with_arrows, with_marks


def page_scene(variant: Variant, page: RulesPage, look: Look) -> Scene:
    position = parse_position(variant, page.position) if page.position else variant.start
    game = Game(position, 0, Phase.MOVE if page.dice else Phase.ROLL, page.dice)
    match = Match(replace(variant, limits=()) if page.banned else variant, SINGLE_GAME, game)
    steps = parse_play(match.tree, page.play).steps if page.play else ()
    names = colour(0, look.t), colour(1, look.t)
    if page.banned:
        made = position_scene(with_game(match, steps=steps), look, names, viewer=0)
        return replace(with_arrows(made, 0, steps, "played"), dice=(), banner=look.t("Not allowed"))
    scene = position_scene(match, look, names, viewer=0)
    if page.marks_home:
        return replace(scene, landings=frozenset(range(1, HOME + 1)))
    return with_arrows(scene, 0, steps, "hint") if steps else with_marks(scene, match)
