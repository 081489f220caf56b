"""The page's own words, served to it in its language."""

from bot.adapters.web.catalogue import catalogue
from bot.features.all import COMMANDS
from bot.i18n.language import Language


def default_names(t: Language, players: int) -> tuple[str, ...]:
    """What the players of a room are called until they choose names."""
    return (t("Player"),) if players == 1 else (t("Player 1"), t("Player 2"))


def page_labels(t: Language, names: tuple[str, ...]) -> dict[str, object]:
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
