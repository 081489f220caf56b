"""The review of a match: what it holds, and its stored form."""

import json
from dataclasses import dataclass
from typing import Any, NamedTuple

from bot.engine import Event, Match, Play, Position, Step
from bot.engine.codec import dump_event, dump_match, load_event, load_match

from .engines import Engine
from .prospects import Chances, CubeAdvice, Prospects, RankedPlay

FORMAT = 1
"""A review in this format may lack `engine`, `moments`, `last`, and the plays and equities behind a mistake."""
ERROR = 0.02
BLUNDER = 0.08
PR_SCALE = 500


class Performance(NamedTuple):
    """One player's totals, in normalised equity. Forced plays and idle no-doubles are not decisions."""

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
    """An error. `made` and `best` are Played, Doubled, Took, Beavered or Passed, or None for no double."""

    index: int
    """The index of its event in the record. For a missed double that is the roll."""
    game: int
    move: int
    match: Match
    """The state in which the decision was taken."""
    made: Event | None
    best: Event | None
    loss: float
    candidates: tuple[RankedPlay, ...] = ()
    """For a checker error, the best few plays, best first."""
    played: RankedPlay | None = None
    """For a checker error, the play that was made. It may be among the candidates."""
    cube: CubeAdvice | None = None
    """For a cube error, the doubler's three equities. After a beaver, the beaverer is the doubler."""

    @property
    def seat(self) -> int:
        return self.match.game.to_act


class Moment(NamedTuple):
    """The verdict on one event of the record, for stepping through a match."""

    event: int
    """Its index in the record."""
    game: int
    move: int
    seat: int
    chances: float | None
    """Seat 0's winning chances after the event, where it is a point of the review's curve."""
    loss: float | None
    """The equity lost, or None if the event was no decision. For a roll, the decision was not to double."""
    best: Event | None
    luck: float


@dataclass(frozen=True, slots=True)
class Review:
    """The verdict on a match. It holds seats and no names, so it can be stored without personal data."""

    players: tuple[Performance, Performance]
    chances: tuple[tuple[float, ...], ...]
    """For each game, seat 0's chances of the match (in a single game, of that game) after every turn."""
    mistakes: tuple[Mistake, ...]
    """Each player's worst errors, together, worst first."""
    has_pr: bool
    """Whether the rates may be called PR. If not they are "loss per decision, by this bot's network"."""
    finished: bool
    """Whether the record runs to the end of the match."""
    engine: Engine = Engine.OWN
    moments: tuple[Moment, ...] = ()
    """Every decision, roll and point of `chances`, in the record's order."""
    last: Match | None = None
    """The state in which the record ends. A stored review may lack it."""

    def mistakes_of(self, seat: int) -> tuple[Mistake, ...]:
        """This seat's worst errors, worst first."""
        return tuple(mistake for mistake in self.mistakes if mistake.seat == seat)

    def pr(self, seat: int) -> float | None:
        """This seat's performance rating: under 5 is world class. None outside backgammon."""
        return self.as_pr(self.players[seat].loss_per_decision)

    def as_pr(self, rate: float) -> float | None:
        """A loss per decision, such as `play_rate`, on the scale of PR. None outside backgammon."""
        return PR_SCALE * rate if self.has_pr else None

    def to_json(self) -> str:
        """The review as it is stored."""
        return json.dumps(
            {
                "format": FORMAT,
                "players": [player._asdict() for player in self.players],
                "chances": self.chances,
                "mistakes": [_dump_mistake(mistake) for mistake in self.mistakes],
                "has_pr": self.has_pr,
                "finished": self.finished,
                "engine": self.engine,
                "moments": [_dump_moment(moment) for moment in self.moments],
                "last": self.last and dump_match(self.last),
            },
            separators=(",", ":"),
        )

    @classmethod
    def from_json(cls, text: str) -> "Review":
        """Read a stored review. Raises ValueError, LookupError or TypeError for anything else."""
        data = json.loads(text)
        if data["format"] != FORMAT:
            raise ValueError(f"unknown review format {data['format']!r}")
        first, second = (Performance(**player) for player in data["players"])
        return cls(
            (first, second),
            tuple(map(tuple, data["chances"])),
            tuple(map(_load_mistake, data["mistakes"])),
            data["has_pr"],
            data["finished"],
            Engine(data.get("engine", Engine.SAGE if data["has_pr"] else Engine.OWN)),
            tuple(map(_load_moment, data.get("moments", ()))),
            load_match(data["last"]) if data.get("last") else None,
        )


def _dump_moment(moment: Moment) -> list[Any]:
    return [*moment[:-2], moment.best and dump_event(moment.best), moment.luck]


def _load_moment(data: list[Any]) -> Moment:
    *figures, best, luck = data
    return Moment._make([*figures, best and load_event(best), luck])


def _dump_mistake(mistake: Mistake) -> dict[str, Any]:
    return {
        "index": mistake.index,
        "game": mistake.game,
        "move": mistake.move,
        "match": dump_match(mistake.match),
        "made": mistake.made and dump_event(mistake.made),
        "best": mistake.best and dump_event(mistake.best),
        "loss": mistake.loss,
        "candidates": list(map(dump_ranked, mistake.candidates)),
        "played": mistake.played and dump_ranked(mistake.played),
        "cube": mistake.cube and (mistake.cube.no_double, mistake.cube.double_take, mistake.cube.double_pass),
        "beaver": bool(mistake.cube and mistake.cube.beaver),
    }


def _load_mistake(data: dict[str, Any]) -> Mistake:
    made, best = (data[name] and load_event(data[name]) for name in ("made", "best"))
    played, cube = data.get("played"), data.get("cube")
    return Mistake(
        data["index"],
        data["game"],
        data["move"],
        load_match(data["match"]),
        made,
        best,
        data["loss"],
        tuple(map(load_ranked, data.get("candidates", ()))),
        played and load_ranked(played),
        cube and CubeAdvice._make([*cube, data.get("beaver", False)]),
    )


def dump_ranked(ranked: RankedPlay) -> list[Any]:
    """A play and its prospects, as JSON can hold them."""
    steps, (mover, opponent, mover_pins, opponent_pins) = ranked.play.steps, ranked.play.result
    return [[steps, mover, opponent, sorted(mover_pins), sorted(opponent_pins)], ranked.prospects]


def load_ranked(data: list[Any]) -> RankedPlay:
    """The reverse of `dump_ranked`."""
    (steps, mover, opponent, mover_pins, opponent_pins), (equity, chances, match_win) = data
    result = Position(tuple(mover), tuple(opponent), frozenset(mover_pins), frozenset(opponent_pins))
    play = Play(tuple(Step(*step) for step in steps), result)
    return RankedPlay(play, Prospects(equity, Chances(*chances), match_win))
