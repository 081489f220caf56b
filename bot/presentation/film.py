"""The animated replay of a match's last game."""

from bot.engine import Doubled, Match, Opened, Played, Record
from bot.engine.referee import with_game
from renderer import Scene, draw_replay

from .board import with_result
from .scenes import Look, position_scene, with_arrows


def film(record: Record, look: Look, viewer: int) -> bytes:
    scenes, last = [], record.start

    def scene_of(match: Match) -> Scene:
        return position_scene(match, look, record.names, viewer)

    for before, event, last in record.walk():
        if isinstance(event, Opened):
            scenes = [scene_of(last)]
        elif isinstance(event, Played):
            scenes.append(
                with_arrows(scene_of(with_game(before, steps=event.steps)), event.seat, event.steps, "played")
            )
        elif isinstance(event, Doubled):
            scenes.append(scene_of(last))
    return draw_replay([*scenes, with_result(scene_of(last), last, record.names, look.t)])
