"""The review of a match: what it holds, and its stored form."""

import json
from dataclasses import dataclass
from typing import Any, NamedTuple

from bot.engine import Event, Match
from bot.engine.codec import dump_event, dump_match, load_event, load_match

FORMAT = 1
ERROR = 0.02
BLUNDER = 0.08
_PR_SCALE = 500


class Performance(NamedTuple):
    """One player's totals, in normalised equity. Forced plays and obvious no-doubles are not decisions."""

    play_decisions: int = 0
    play_loss: float = 0.0
    cube_decisions: int = 0
    cube_loss: float = 0.0
    errors: int = 0
    """Losses above 0.02, blunders included."""
    blunders: int = 0
    """Losses above 0.08."""
    luck: float = 0.0
    """What the player's own rolls gained or lost against average ones."""

    @property
    def decisions(self) -> int:
        return self.play_decisions + self.cube_decisions

    @property
    def loss_per_decision(self) -> float:
        return (self.play_loss + self.cube_loss) / max(self.decisions, 1)

    @property
    def play_rate(self) -> float:
        """The loss per checker play."""
        return self.play_loss / max(self.play_decisions, 1)

    @property
    def cube_rate(self) -> float:
        """The loss per cube decision."""
        return self.cube_loss / max(self.cube_decisions, 1)


@dataclass(frozen=True, slots=True)
class Mistake:
    """An error. `made` and `best` are Played, Doubled, Took or Passed, or None for rolling without a double."""

    index: int
    """Of its event in the record. For a missed double that is the roll."""
    game: int
    move: int
    match: Match
    """The state in which the decision was taken."""
    made: Event | None
    best: Event | None
    loss: float

    @property
    def seat(self) -> int:
        return self.match.game.to_act


@dataclass(frozen=True, slots=True)
class Review:
    """The verdict on a match. It holds seats and no names, so it can be stored without personal data."""

    players: tuple[Performance, Performance]
    chances: tuple[tuple[float, ...], ...]
    """For each game, seat 0's chances of the match (in a single game, of that game) after every turn."""
    mistakes: tuple[Mistake, ...]
    """The worst errors of both players, worst first."""
    has_pr: bool
    """Whether the rates may be called PR. If not they are "loss per decision, by this bot's network"."""
    finished: bool
    """Whether the record runs to the end of the match."""

    def pr(self, seat: int) -> float | None:
        """This seat's performance rating: under 5 is world class. None outside backgammon."""
        return self.as_pr(self.players[seat].loss_per_decision)

    def as_pr(self, rate: float) -> float | None:
        """A loss per decision, such as `play_rate`, on the scale of PR. None outside backgammon."""
        return _PR_SCALE * rate if self.has_pr else None

    def to_json(self) -> str:
        return json.dumps(
            {
                "format": FORMAT,
                "players": [player._asdict() for player in self.players],
                "chances": self.chances,
                "mistakes": [_dump_mistake(mistake) for mistake in self.mistakes],
                "has_pr": self.has_pr,
                "finished": self.finished,
            },
            separators=(",", ":"),
        )

    @classmethod
    def from_json(cls, text: str) -> "Review":
        """Raises ValueError, LookupError or TypeError for anything that `to_json` did not write."""
        data = json.loads(text)
        if data["format"] != FORMAT:
            raise ValueError(f"unknown review format {data['format']!r}")
        first, second = (Performance(**player) for player in data["players"])
        mistakes = tuple(map(_load_mistake, data["mistakes"]))
        return cls((first, second), tuple(map(tuple, data["chances"])), mistakes, data["has_pr"], data["finished"])


def _dump_mistake(mistake: Mistake) -> dict[str, Any]:
    return {
        "index": mistake.index,
        "game": mistake.game,
        "move": mistake.move,
        "match": dump_match(mistake.match),
        "made": mistake.made and dump_event(mistake.made),
        "best": mistake.best and dump_event(mistake.best),
        "loss": mistake.loss,
    }


def _load_mistake(data: dict[str, Any]) -> Mistake:
    made, best = (data[name] and load_event(data[name]) for name in ("made", "best"))
    return Mistake(data["index"], data["game"], data["move"], load_match(data["match"]), made, best, data["loss"])
