"""One game of a match as one message shows it."""

from dataclasses import dataclass

from bot.play.board import Board
from bot.play.table import Table
from storage.results import ResultRow

from ..language import Language
from ..ports import Chat, Platform
from ..scenes import Look, numbering_of


@dataclass(frozen=True, slots=True)
class Viewing:
    table: Table
    board: Board
    """The table's own, or that of an earlier game."""
    chat: Chat
    platform: Platform
    look: Look
    viewer: int | None = None
    """None for a message that both players share."""
    alert: int | None = None
    parked: bool = False
    results: tuple[ResultRow, ...] = ()

    @property
    def t(self) -> Language:
        return self.look.t

    @property
    def in_play(self) -> bool:
        """Whether the message shows a game that is still to be played in it."""
        return self.table.is_live and self.board.match.game.result is None and not self.parked

    @property
    def numbering(self) -> int:
        return numbering_of(self.board.match, self.viewer)

    def serves(self, seat: int) -> bool:
        """Whether this seat's buttons belong on the message."""
        return self.viewer in (None, seat)
