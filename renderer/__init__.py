"""Draws the game's pictures: a `Scene` in, image bytes out. The renderer knows no rules and no language.

Every function may be called from several threads at once. All pictures are JPEGs, except the replay's GIF.
"""

from renderer.board import draw_board, paint_in_advance
from renderer.empty_board import is_painted
from renderer.graphs import draw_chances_graph, draw_progress_graph, draw_rating_graph
from renderer.replay import draw_replay
from renderer.scene import BAR, OFF, THEMES, Arrow, ArrowKind, Cube, Die, Scene, Side, ThemeName
from renderer.text import can_draw

__all__ = [
    "BAR",
    "OFF",
    "THEMES",
    "Arrow",
    "ArrowKind",
    "Cube",
    "Die",
    "Scene",
    "Side",
    "ThemeName",
    "can_draw",
    "draw_board",
    "draw_chances_graph",
    "draw_progress_graph",
    "draw_rating_graph",
    "draw_replay",
    "is_painted",
    "paint_in_advance",
]
