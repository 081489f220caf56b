"""Pictures of the game: a `Scene` in, image bytes out. The renderer knows no rules and no language.

Every function may be called from several threads at once. All return an opaque JPEG, but `draw_replay` a GIF.

    draw_board(scene)
    draw_comparison((played_scene, "Played: 13/8 6/5"), (best_scene, "Best: 8/5 6/5"))
    draw_replay(scenes)
    draw_rating_graph([(datetime, rating), ...], title, theme="wood")
    draw_chances_graph([[seat 0's chances from 0 to 1, ...] for each game], (name, name), title, theme="wood")
"""

from renderer.board import draw_board
from renderer.scene import BAR, OFF, THEMES, Arrow, ArrowKind, Cube, Die, Scene, Side, ThemeName

__all__ = ["BAR", "OFF", "THEMES", "Arrow", "ArrowKind", "Cube", "Die", "Scene", "Side", "ThemeName", "draw_board"]
