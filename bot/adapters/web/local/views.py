"""What the page receives as JSON: its labels, a room's messages, and the idle board."""

from bot.adapters.web.catalogue import catalogue
from bot.engine import BACKGAMMON
from bot.features.all import COMMANDS
from bot.i18n.direction import directed
from bot.i18n.language import Language
from bot.i18n.text import Text
from bot.messaging.appearance import Appearance
from renderer.artwork import artwork

from .players import DeviceSettings
from .rooms import Message, Room


def page_labels(t: Language, names: tuple[str, ...]) -> dict[str, object]:
    """The page's own words and the commands that it suggests, in its language."""
    return {
        "language": t.code,
        "direction": catalogue(t)["direction"],
        "names": names,
        "commands": {command.name: t(command.description) for command in COMMANDS if not command.online},
        "words": {
            "solo": t("Computer"),
            "pair": t("Two players"),
            "newGame": t("New game"),
            "names": t("Players' names"),
            "save": t("Save"),
            "cancel": t("Cancel"),
            "chat": t("Chat"),
            "type": t("Type / for commands"),
            "send": t("Send"),
            "attach": t("Review a match file"),
            "speaker": t("Who is typing"),
            "ownRecord": t("Each name has a record of its own. New names play from the next match."),
            "offline": t("The bot is not answering. Your game is saved, and goes on when the bot is back."),
        },
    }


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


def idle_view(settings: DeviceSettings) -> dict[str, object]:
    """The board that stands ready before the first game."""
    appearance, start = Appearance.stored(settings.theme, settings.home_left), BACKGAMMON.start
    sides = [{"counts": counts, "captives": []} for counts in (start.mover, start.opponent)]
    return {
        "artwork": artwork(appearance.theme, False, True, appearance.home_left),
        "board": {"sides": sides, "bottom": 0, "numbering": 0},
    }
