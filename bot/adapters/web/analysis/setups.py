"""A position as the analysis board holds it, which may be impossible, and the match that it stands for."""

from typing import Annotated, Literal, Self

from pydantic import BaseModel, Field

from bot.engine import BAR, CHECKERS, VARIANTS, Cube, Game, Illegal, Match, Phase, Position, Refusal, Variant
from bot.engine.position import side_of
from bot.features.match.screens import web_parts
from bot.formats import read_position
from bot.formats.ids import find_id, set_up
from bot.formats.positions import sort_words

_Seat = Annotated[int, Field(ge=0, le=1)]
_Die = Annotated[int, Field(ge=1, le=6)]
_Points = Annotated[int, Field(ge=0, lt=100_000)]


class _Side(BaseModel):
    counts: tuple[Annotated[int, Field(ge=0, le=CHECKERS)], ...] = Field(min_length=BAR + 1, max_length=BAR + 1)
    captives: frozenset[Annotated[int, Field(ge=1, lt=BAR)]]


class _Cube(BaseModel):
    value: int = Field(ge=1, le=2**31)
    owner: _Seat | None


class Setup(BaseModel):
    """A position as the analysis board edits it. `page/analysis/shapes.d.ts` gives the same shape."""

    variant: str = Field(max_length=32)
    sides: tuple[_Side, _Side]
    mover: _Seat
    phase: Literal["roll", "move", "doubled", "beavered"]
    dice: tuple[_Die, _Die] | None
    cube: _Cube
    length: _Points
    score: tuple[_Points, _Points]
    crawford: bool
    jacoby: bool
    beavers: bool

    @classmethod
    def of(cls, match: Match) -> Self:
        game = match.game
        return cls.model_validate(
            {
                "variant": match.variant.name,
                "sides": web_parts.sides(game.position, game.mover),
                "mover": game.mover,
                "phase": game.phase.value,
                "dice": game.dice and sorted(game.dice, reverse=True),
                "cube": game.cube._asdict(),
                "length": match.length,
                "score": match.score if match.length else (0, 0),
                "crawford": game.crawford,
                "jacoby": match.jacoby,
                "beavers": match.beavers,
            }
        )

    @property
    def rules(self) -> Variant:
        if self.variant not in VARIANTS:
            raise _out_of_date()
        return VARIANTS[self.variant]

    def match(self) -> Match:
        """The match at this position. Raises Illegal, with the cause, if there can be none."""
        variant, phase, cube = self.rules, Phase(self.phase), Cube(self.cube.value, self.cube.owner)
        has_sound_pins = all(side.counts[point] == 1 for side in self.sides for point in side.captives)
        if not has_sound_pins or cube.value.bit_count() != 1 or (phase is Phase.MOVE) != bool(self.dice):
            raise _out_of_date()
        if not variant.has_cube and (cube != Cube() or phase not in (Phase.ROLL, Phase.MOVE)):
            raise Illegal("This game is played without the cube.")
        if not all(any(side.counts[1:]) for side in self.sides):
            raise Illegal("Each side needs a checker on the board.")
        own, other = self.sides[self.mover], self.sides[1 - self.mover]
        mover, opponent = (side_of(dict(enumerate(side.counts[1:], 1))) for side in (own, other))
        position = Position(mover, opponent, own.captives, other.captives)
        game = Game(position, self.mover, phase, self.dice, cube=cube, crawford=self.crawford)
        jacoby, beavers = (rule and variant.has_money_play for rule in (self.jacoby, self.beavers))
        return set_up(variant, game, self.length, self.score, jacoby=jacoby, beavers=beavers)


def first_position(variant: Variant) -> Match:
    """A game's start, with a roll, so that a new board has plays to show."""
    return set_up(variant, Game(variant.start, 0, Phase.MOVE, (3, 1)), 0, (0, 0))


def read_paste(text: str, on_board: Variant) -> Match:
    """The position in a pasted text. Position text that names no game is of the one on the board."""
    names_its_game = find_id(text) or sort_words(text).games
    return read_position(None if names_its_game else on_board, text)


def _out_of_date() -> Refusal:
    return Refusal("This page is out of date. Please reload it.")
