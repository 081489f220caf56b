"""The buttons for what can be done with a position, and the screen that tells how to give one."""

from bot.engine import Match
from bot.features.analysis.model import has_choice
from bot.features.coach.model.positions import position_code
from bot.formats import write_position
from bot.formats.positions import write_with_words
from bot.i18n.language import Language
from bot.i18n.text import Text, bold, code, lines
from bot.messaging.registry import ButtonType
from bot.messaging.screen import Button, Screen

# Each begins with the position's code.
PLAY_ON = ButtonType("from", "wnn", owned=True)
"""With the consent to unrate a win, and the match to give up for it, or 0 for either."""
COPY_ID = ButtonType("copy-id", "w")
ASK = ButtonType("ask-group", "w", owned=True)


def play_on_button(player: str, match: Match, t: Language) -> Button:
    return Button(t("Play on from here"), PLAY_ON(player, position_code(match), 0, 0))


def sharing_buttons(player: str, match: Match, t: Language) -> tuple[Button, ...]:
    setting = position_code(match)
    copy = Button(t("Copy ID"), COPY_ID(setting))
    return (copy, Button(t("Ask a group"), ASK(player, setting))) if has_choice(match) else (copy,)


def id_text(match: Match, t: Language) -> Text:
    return lines(t("Tap or select it to copy it:"), code(write_position(match)))


def opening_screen(example: Match, board: tuple[Button, ...], t: Language) -> Screen:
    """The way to the board, where there is one, and how to give a position in the chat."""
    text = lines(
        bold(t("Analyse a position")),
        t("Set up any position on the board, with its dice, cube and score.") if board else None,
        t.text("To judge one here, send /analyse with its XGID, its GNU ID, or a line like this:"),
        code(write_with_words(example)),
        t("It lists point:checkers for the side to play, then for the other, and ends with the dice."),
    )
    return Screen(text, (board,) if board else (), private=True)
