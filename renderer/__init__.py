"""Pictures of the game: a `Scene` in, image bytes out. The renderer knows no rules and no language.

Every function may be called from several threads at once. All pictures are opaque JPEGs, but for the replay's GIF.
"""

from renderer.board import draw_board
from renderer.comparison import draw_comparison
from renderer.graphs import draw_chances_graph, draw_rating_graph
from renderer.lettering import can_draw
from renderer.replay import draw_replay
from renderer.scene import BAR, OFF, THEMES, Arrow, ArrowKind, Cube, Die, Scene, Side, ThemeName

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
    "draw_comparison",
    "draw_rating_graph",
    "draw_replay",
]
