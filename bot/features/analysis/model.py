"""The analysis board's names in an address of the web board, and which positions make a question."""

import re

from bot.computer.advice import cube_is_live
from bot.engine import Match, Phase
from bot.features.coach.model.positions import position_code, position_of
from bot.messaging.registry import damaged_link

BOARD = "analyse"
_NAME = re.compile(rf"{BOARD}(?:-([0-9a-z]{{1,32}}))?")


def board_name(match: Match | None) -> str:
    """The name of the board at this position, or with None at the start."""
    return f"{BOARD}-{position_code(match)}" if match else BOARD


def is_board_name(name: str | None) -> bool:
    return bool(_NAME.fullmatch(name or ""))


def read_board_name(name: str) -> Match | None:
    """The position in a board's name, if it has one."""
    if not (found := _NAME.fullmatch(name)):
        raise damaged_link()
    return position_of(found[1]) if found[1] else None


def has_choice(match: Match) -> bool:
    """Whether the side to act has more than one thing that it could do."""
    if match.game.phase is Phase.MOVE:
        return not match.tree.is_forced
    return match.game.phase is not Phase.ROLL or cube_is_live(match)
