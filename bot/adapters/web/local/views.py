"""What the page receives as JSON: its labels, and a room's messages."""

from bot.adapters.web.catalogue import catalogue
from bot.adapters.web.home.views import rows_view, text_view
from bot.features.all import COMMANDS
from bot.i18n.language import Language

from .rooms import Message, Room


def page_labels(t: Language, names: tuple[str, ...]) -> dict[str, object]:
    """The page's own words and the commands that it suggests, in its language."""
    return {
        "language": t.code,
        "direction": catalogue(t)["direction"],
        "names": names,
        "commands": {command.name: t(command.description) for command in COMMANDS if not command.online},
        "words": {
            "solo": t("My chat"),
            "pair": t("Shared chat"),
            "names": t("Players' names"),
            "yourName": t("Your name"),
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


def _message_view(room: Room, message: Message) -> dict[str, object]:
    screen, address = message.screen, f"/rooms/{room.name}/messages/{message.id}/{message.version}"
    return {
        "id": message.id,
        "version": message.version,
        "author": message.author,
        "text": text_view(screen.text),
        "rows": rows_view(screen),
        "picture": screen.picture and {"url": f"{address}/picture", "alt": screen.picture.alt},
        "file": screen.file and {"url": f"{address}/file", "name": screen.file.name},
    }
