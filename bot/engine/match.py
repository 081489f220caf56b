"""The state of a match, and what it allows."""

from dataclasses import dataclass

from .cube import HIGHEST
from .errors import N_, Illegal
from .game import Ending, Game, Phase
from .plays import PlayTree, play_tree
from .variant import ONE_POINT, Scoring, Variant

SINGLE_GAME = 0
"""The length of a match that is one game, which pays its points."""
MONEY = -1
"""What `Match.new` takes in place of a length for a money session. The session's own `length` is SINGLE_GAME."""

CRAWFORD = N_("This is the Crawford game, which is played without the cube.")
ONE_POINT_MATCH = N_("A 1-point match has no cube.")
AT_HIGHEST = N_("The cube goes no higher than 64.")


@dataclass(frozen=True, slots=True)
class Match:
    """A match and its current game. `referee.apply` is the way from one state to the next."""

    variant: Variant
    length: int
    game: Game
    score: tuple[int, int] = (0, 0)
    """Includes the current game once that is over."""
    number: int = 1
    """Which game this is."""
    turn: int = 0
    """Rises with every turn, through all games, so that it names one turn of the match."""
    crawford_played: bool = False
    """Whether the Crawford game has begun."""
    winner: int | None = None
    unlimited_cube: bool = False
    """Allows what other servers do: doubling a dead cube or past 64, and resigning for more than could be lost."""
    money: bool = False
    """Whether this is a session: single games with a running score, until it is `ended`. The leader then wins."""
    ended: bool = False
    jacoby: bool = False
    beavers: bool = False

    @classmethod
    def new(cls, variant: Variant, length: int = SINGLE_GAME, *, money: bool = False) -> "Match":
        """A match before its first throw. A money session has no length, and plays the Jacoby rule and beavers."""
        if money or length == MONEY:
            check_money_play(variant)
            return cls(variant, SINGLE_GAME, Game(variant.start), money=True, jacoby=True, beavers=True)
        if length != SINGLE_GAME:
            check_length(variant, length)
        return cls(variant, length, Game(variant.start))

    @property
    def is_single_game(self) -> bool:
        """Whether one game decides it, with no score to keep."""
        return self.length == SINGLE_GAME and not self.money

    @property
    def agreed_length(self) -> int:
        """What to give `Match.new` for another match like this one: the length, or MONEY."""
        return MONEY if self.money else self.length

    @property
    def is_over(self) -> bool:
        if self.money:
            return self.ended
        return self.winner is not None or (self.length == SINGLE_GAME and self.game.phase is Phase.OVER)

    @property
    def cut_short(self) -> Ending | None:
        """How a match to some length was conceded or lost on time. A single game or a session is paid for instead."""
        result = self.game.result
        return (
            result.ending if self.length and result and result.ending in (Ending.CONCEDED, Ending.TIMED_OUT) else None
        )

    @property
    def shown_score(self) -> tuple[int, int]:
        """As `score`, but for a match that was cut short it is the score as it stood."""
        first, second = self.score
        if not (self.cut_short and (result := self.game.result)):
            return first, second
        return (first, second - result.points) if result.winner else (first - result.points, second)

    @property
    def special_reason(self) -> str | None:
        """Why the variant's own rule ended this game, as a catalogue key. None for any other ending."""
        result = self.game.result
        by_rule = result and result.ending in (Ending.DRAWN, Ending.SPECIAL)
        end = self.variant.special_end_at(self.game.position) if by_rule else None
        return end.reason if end else None

    @property
    def scoring(self) -> Scoring:
        """How the game is scored as the cube now stands."""
        if self.jacoby and self.game.cube.owner is None:
            return ONE_POINT
        return self.variant.match_scoring if self.length and self.variant.match_scoring else self.variant.scoring

    @property
    def tree(self) -> PlayTree:
        """The ways to play the dice that are on the board."""
        if self.game.phase is not Phase.MOVE or self.game.dice is None:
            raise Illegal("There is no roll to play yet.")
        return play_tree(self.variant, self.game.position, self.game.dice)

    @property
    def cube_in_play(self) -> bool:
        """Whether this game has a cube at all."""
        return self.variant.has_cube and self.length != 1 and not self.game.crawford

    @property
    def may_double(self) -> bool:
        """Whether the mover may double now."""
        return self.game.phase is Phase.ROLL and self.why_no_double(self.game.mover) is None

    def why_no_double(self, seat: int) -> str | None:
        """What keeps this seat from doubling before its roll, as a catalogue key."""
        cube = self.game.cube
        if not self.variant.has_cube:
            return N_("This game is played without the cube.")
        if self.game.crawford:
            return CRAWFORD
        if cube.owner not in (None, seat):
            return N_("The cube belongs to your opponent.")
        if self.unlimited_cube:
            return None
        if self.length == 1:
            return ONE_POINT_MATCH
        if cube.value >= HIGHEST:
            return AT_HIGHEST
        if self.length and self.score[seat] + cube.value >= self.length:
            return N_("The present stake already wins you the match.")
        return None

    @property
    def may_beaver(self) -> bool:
        """Whether the double on offer may be beavered."""
        return self.game.phase is Phase.DOUBLED and self.why_no_beaver() is None

    def why_no_beaver(self) -> str | None:
        """What keeps the cube on offer from being beavered, as a catalogue key."""
        if not self.beavers:
            return N_("Beavers belong to money sessions.")
        if self.game.phase is Phase.BEAVERED:
            return N_("A beaver is taken or passed: there are no raccoons.")
        return AT_HIGHEST if 4 * self.game.cube.value > HIGHEST and not self.unlimited_cube else None

    def resignations(self, seat: int) -> tuple[int, ...]:
        """The values, before the cube, at which this seat could still lose the game. Smallest first."""
        return self.scoring.still_possible(self.game.seen_by(seat))


def check_length(variant: Variant, length: int) -> None:
    """Raise Illegal unless a match of the variant can be played to this many points."""
    if length not in variant.lengths:
        raise Illegal(
            "A match of this game is played to between {low} and {high} points, not {length}.",
            low=variant.lengths[0],
            high=variant.lengths[-1],
            length=length,
        )


def check_money_play(variant: Variant) -> None:
    """Raise Illegal unless the variant has money sessions."""
    if not variant.has_money_play:
        raise Illegal(
            "Money sessions are for backgammon. A match of this game is played to between {low} and {high} points.",
            low=variant.lengths[0],
            high=variant.lengths[-1],
        )
