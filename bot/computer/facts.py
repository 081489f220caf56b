"""The facts that a reason can state. Points are in the mover's numbering, and `best` and `made` are the two plays'."""

from dataclasses import asdict, dataclass
from typing import ClassVar

from bot.engine.errors import N_


@dataclass(frozen=True)
class Reason:
    """One way in which the best play is better. `template` is its catalogue key, and `values` fill it."""

    template: ClassVar[str]

    @property
    def values(self) -> dict[str, int]:
        return asdict(self)

    def __str__(self) -> str:
        return self.template.format(**self.values)


@dataclass(frozen=True)
class AtPoint(Reason):
    """Something that the best play does on a point, and the other does not."""

    point: int


@dataclass(frozen=True)
class Compared(Reason):
    """A count after each play."""

    best: int
    made: int


@dataclass(frozen=True)
class ByPips(Reason):
    """The difference in the race after the best play."""

    pips: int


class Hits(AtPoint):
    template = N_("It hits on {point}.")


class HitsMore(Compared):
    template = N_("It hits more checkers: {best} instead of {made}.")


class Pins(AtPoint):
    template = N_("It pins a checker on {point}.")


class KeepsPin(AtPoint):
    template = N_("It keeps the captive on {point} pinned.")


class Shots(Compared):
    template = N_("It is safer: {best} of the opponent's 36 rolls reach a lone checker, instead of {made}.")


class ShotsUpFront(Compared):
    """At the blots on points 1 to 18. Those further back have little to lose."""

    template = N_(
        "It is safer on points 1 to 18: {best} of the opponent's 36 rolls reach a lone checker there, "
        "instead of {made}."
    )


class Blots(Compared):
    template = N_("It leaves fewer blots: {best} instead of {made}.")


class MakesPoint(AtPoint):
    template = N_("It makes the {point}-point.")


class KeepsPoint(AtPoint):
    template = N_("It keeps the {point}-point, which the other play gives up.")


class MakesAnchor(AtPoint):
    template = N_("It makes an anchor on {point}.")


class KeepsAnchor(AtPoint):
    template = N_("It keeps the anchor on {point}, which the other play gives up.")


class Wall(Compared):
    """The most closed points in a row, in front of an enemy checker."""

    template = N_("It has a longer wall: {best} in a row instead of {made}.")


class Blocks(Compared):
    template = N_("It blocks more of the opponent's rolls, wholly or partly: {best} of 36 instead of {made}.")


class KeepsMoves(Compared):
    template = N_("It leaves fewer rolls of its own blocked next turn: {best} of 36 instead of {made}.")


class Escapes(Compared):
    template = N_("It escapes from the opponent's home, leaving {best} there instead of {made}.")


class LeavesHead(Compared):
    template = N_("It brings a checker from the head, leaving {best} there instead of {made}.")


class StaysInPlay(Compared):
    template = N_("It buries fewer checkers on the 1- and 2-points: {best} instead of {made}.")


class Races(ByPips):
    template = N_("It breaks contact while ahead in the race, by {pips} on the pip count.")


class KeepsContact(ByPips):
    template = N_("It keeps contact while behind in the race, by {pips} on the pip count.")


class BearsOff(Compared):
    template = N_("It has more checkers off: {best} instead of {made}.")


class BringsHome(Compared):
    template = N_("It leaves fewer checkers outside home: {best} instead of {made}.")


class GammonRisk(Compared):
    """In whole percent, as the next three are."""

    template = N_("It loses fewer gammons: {best}% instead of {made}%.")


class GammonChance(Compared):
    template = N_("It wins more gammons: {best}% instead of {made}%.")


class MarsRisk(Compared):
    template = N_("It loses by mars less often: {best}% instead of {made}%.")


class MarsChance(Compared):
    template = N_("It wins by mars more often: {best}% instead of {made}%.")
