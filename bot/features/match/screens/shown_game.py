"""What a board is drawn from."""

from dataclasses import dataclass

from bot.core.people import Chat
from bot.engine import Match
from bot.features.match.model.rows import RatedResult
from bot.features.match.model.snapshot import Snapshot
from bot.features.match.model.stored import StoredMatch
from bot.i18n.language import Language
from bot.i18n.text import Text
from bot.messaging.appearance import Appearance

from .scenes import numbering_of


@dataclass(frozen=True, slots=True)
class ShownGame:
    """One game of a match, with all that decides how a board shows it."""

    stored: StoredMatch
    snapshot: Snapshot
    """The match's own, or that of an earlier game."""
    chat: Chat
    appearance: Appearance
    viewer: int | None = None
    """None for a message that both players share."""
    alert: int | None = None
    parked: bool = False
    results: tuple[RatedResult, ...] = ()
    rates: tuple[Text, ...] = ()
    """How well the match was played, once it is reviewed."""
    notes: tuple[Text, ...] = ()
    """What has become of an ended match's result, such as a director's award."""
    most_rows: int = 5
    live_board: bool = False
    """Whether the web board stands beside its chat."""
    rationed: bool = False
    """Whether its chat's rate limit makes it lag."""
    whole_turn: bool = False
    """Whether its buttons have to last a whole turn, because its steps may not be drawn."""
    plates: tuple[str, str] | None = None
    """The names for its picture, if they may differ from the seats'."""
    previous: Match | None = None
    """On a card, where no message stays as a game's record: how the game before this one ended."""
    picture_name: str | None = None
    """On a card: the name under which the web server has its picture."""

    @property
    def t(self) -> Language:
        return self.appearance.t

    @property
    def in_play(self) -> bool:
        """Whether the message shows a game that is still to be played in it."""
        return self.stored.is_live and self.snapshot.match.game.result is None and not self.parked

    @property
    def between_games(self) -> bool:
        """Whether it shows the game after which the match is waiting."""
        return self.stored.between_games and self.snapshot.match.number == self.stored.match.number and not self.parked

    @property
    def numbering(self) -> int:
        return numbering_of(self.snapshot.match, self.viewer)

    def serves(self, seat: int) -> bool:
        """Whether this seat's buttons belong on the message."""
        return self.viewer in (None, seat)
