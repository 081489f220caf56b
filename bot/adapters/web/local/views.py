"""Messages as the page receives them, and pictures of a board for a program that draws the dice itself."""

from dataclasses import asdict, replace

from bot.engine import BACKGAMMON
from bot.i18n.direction import directed
from bot.i18n.text import Text
from bot.presentation.scenes import Look
from bot.presentation.screen import Screen
from renderer import Scene, Side, geometry
from renderer.artwork import artwork

from .one_look import Choices
from .rooms import Message, Room


def room_view(room: Room) -> dict[str, object]:
    board = room.board()
    return {
        "messages": [_message_view(room, message) for message in room.messages.values()],
        "board": board and _board_view(room, board),
    }


def text_view(text: Text) -> list[tuple[str, str]]:
    return [(span.text, span.style.name.lower()) for span in directed(text)]


def _address(room: Room, message: Message) -> str:
    return f"/rooms/{room.name}/messages/{message.id}/{message.version}"


def _message_view(room: Room, message: Message) -> dict[str, object]:
    screen, address = message.screen, _address(room, message)
    return {
        "id": message.id,
        "version": message.version,
        "author": message.author,
        "text": text_view(screen.text),
        "rows": [[each._asdict() | {"tone": each.tone.name.lower()} for each in row] for row in screen.directed_rows],
        "picture": screen.picture and {"url": f"{address}/picture", "alt": screen.picture.alt},
        "file": screen.file and {"url": f"{address}/file", "name": screen.file.name},
    }


def _board_view(room: Room, message: Message) -> dict[str, object] | None:
    screen = message.screen
    if not (screen.picture and (scene := screen.picture.scene)):
        return None
    seat = scene.turn or 0
    return {
        "message": message.id,
        "url": f"{_address(room, message)}/live",
        "turn": screen.turn,
        "actor": room.players.index(screen.actor) if screen.actor in room.players else None,
        "seat": seat,
        "dice": [asdict(die) for die in scene.dice],
        "geometry": asdict(geometry(scene, seat)),
    }


def live_scene(screen: Screen, scene: Scene, *, veiled: bool, lifted: int | None) -> Scene:
    """The scene without its dice, which the page throws itself.

    While the roll is `veiled`, no mark gives it away. With a checker `lifted` off a point, its landings are marked.
    """
    scene = replace(scene, dice=(), landings=frozenset())
    if veiled:
        return replace(scene, movable=frozenset())
    steps = [button.step for row in screen.rows for button in row if button.step]
    targets = frozenset(target for source, target in steps if source == lifted)
    if not targets:
        return scene
    light, dark = (
        replace(side, counts=tuple(count - (point == lifted) for point, count in enumerate(side.counts)))
        if seat == scene.turn
        else side
        for seat, side in enumerate(scene.sides)
    )
    return replace(scene, sides=(light, dark), movable=frozenset(), landings=targets, arrows=())


def idle_scene(choices: Choices) -> Scene:
    """The board that stands ready before the first game."""
    look, start = Look.stored(choices.theme, choices.home_left), BACKGAMMON.start
    return Scene((Side(start.mover), Side(start.opponent)), theme=look.theme, home_left=look.home_left)


def idle_view(scene: Scene) -> dict[str, object]:
    sides = [{"counts": side.counts, "captives": []} for side in scene.sides]
    return {
        "artwork": artwork(scene.theme, scene.same_way, scene.has_bar, scene.home_left),
        "board": {"sides": sides, "bottom": 0, "numbering": 0},
    }
