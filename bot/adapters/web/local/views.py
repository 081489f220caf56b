"""A room and its messages, as the page receives them."""

from bot.engine import BACKGAMMON
from bot.i18n.direction import directed
from bot.i18n.text import Text
from bot.messaging.appearance import Appearance
from renderer.artwork import artwork

from .rooms import Message, Room
from .shared_settings import Choices


def room_view(room: Room) -> dict[str, object]:
    board = room.board()
    return {
        "messages": [_message_view(room, message) for message in room.messages.values()],
        "board": board and {"message": board.id, "turn": board.screen.turn},
    }


def text_view(text: Text) -> list[tuple[str, str]]:
    return [(span.text, span.style.name.lower()) for span in directed(text)]


def _message_view(room: Room, message: Message) -> dict[str, object]:
    screen, address = message.screen, f"/rooms/{room.name}/messages/{message.id}/{message.version}"
    return {
        "id": message.id,
        "version": message.version,
        "author": message.author,
        "text": text_view(screen.text),
        "rows": [[each._asdict() | {"tone": each.tone.name.lower()} for each in row] for row in screen.directed_rows],
        "picture": screen.picture and {"url": f"{address}/picture", "alt": screen.picture.alt},
        "file": screen.file and {"url": f"{address}/file", "name": screen.file.name},
    }


def idle_view(choices: Choices) -> dict[str, object]:
    """The board that stands ready before the first game."""
    appearance, start = Appearance.stored(choices.theme, choices.home_left), BACKGAMMON.start
    sides = [{"counts": counts, "captives": []} for counts in (start.mover, start.opponent)]
    return {
        "artwork": artwork(appearance.theme, False, True, appearance.home_left),
        "board": {"sides": sides, "bottom": 0, "numbering": 0},
    }
