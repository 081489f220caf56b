"""A tournament as a value: who is in it, who has met whom, and with what result. An entrant is known by number."""

from collections.abc import Iterable
from dataclasses import asdict, dataclass, fields, replace
from enum import StrEnum
from typing import NamedTuple

from bot.engine import Refusal


class Format(StrEnum):
    """How a tournament's entrants are paired."""

    KNOCKOUT = "knockout"
    SWISS = "swiss"
    ROUND_ROBIN = "round-robin"
    LEAGUE = "league"


MOST_ENTRANTS = {Format.KNOCKOUT: 256, Format.SWISS: 256, Format.ROUND_ROBIN: 16, Format.LEAGUE: 128}
MOST_ROUNDS = 15
"""Of a Swiss."""
MOST_DIVISIONS, LARGEST_DIVISION, MOST_WEEKS = 15, 16, 52
LATEST_SEASON = -1
"""Stands for a draft's `last_season` until it is posted: the community's latest league that has finished."""


class Stage(StrEnum):
    """How far a tournament has come."""

    SIGN_UP = "sign-up"
    CHECK_IN = "check-in"
    RUNNING = "running"
    FINISHED = "finished"
    CANCELLED = "cancelled"
    DESERTED = "deserted"
    """Too few came, or nobody was left to win."""


class Out(StrEnum):
    """Why an entrant has withdrawn. To be knocked out is not to withdraw."""

    LEFT = "left"
    ABSENT = "absent"
    DROPPED = "dropped"
    FORGOTTEN = "forgotten"
    ASKING = "asking"
    """Has asked to join a closed event, and has never been in it."""
    NOT_ASKING = "not-asking"
    """Has taken that request back."""
    DECLINED = "declined"
    GAVE_UP = "gave-up"
    """Has ruled on their own opponent: see `own_place`."""


class Entrant(NamedTuple):
    """One player's part in a tournament."""

    seed: int | None = None
    """From 1. None until the start, and for good if they were not there for it."""
    checked_in: bool = False
    out: Out | None = None
    has_rejoined: bool = False
    """Of one who was never admitted, whether they have asked a second time."""
    division: int = 0
    """In a league, from 1. Until the start it is 0, unless the director has chosen it."""
    earned: int = 0
    """The division that the last season gave them, or 0."""
    last_place: int = 0
    """In the whole of the last season's league."""


class State(StrEnum):
    """Whether a pairing has been decided, and how."""

    WAITING = "waiting"
    PLAYING = "playing"
    PLAYED = "played"
    BYE = "bye"
    WALKOVER = "walkover"
    """Forfeited, or awarded by the director. It has a score if it was conceded by leaving."""


class CutShort(NamedTuple):
    """A match that was conceded or lost on time."""

    timed_out: bool
    score: tuple[int, int] | None
    """As it stood. None in a single game."""


class Offer(NamedTuple):
    """The latest word from either player of a league's pairing that they are ready."""

    seat: int
    until: float
    """When it lapses, by the wall's clock."""
    since: float | None
    """The uptime from which this seat is waiting for an answer, lapsed or not. None once it is taken back."""
    lead: float
    """How much longer than the other this seat had waited before that."""
    accepted: bool = False
    is_answer: bool = False
    """Whether it ended the other's wait."""


class Season(NamedTuple):
    """A league's times."""

    number: int = 1
    ends_at: float = 0
    reminded_at: float = 0
    """Both by the wall's clock."""
    not_before: float = 0
    """The uptime before which it does not end."""
    closed_at: float | None = None
    """The uptime at which it was closed to new matches."""
    reported: tuple[int, ...] = ()
    """The pairings that have a report waiting for its confirmation."""


class Pairing(NamedTuple):
    """Two entrants who are to meet, or one with a bye, and their result."""

    number: int
    """Never used twice in one tournament, so a button can name it."""
    round: int
    """From 1."""
    slot: int
    entrants: tuple[int | None, int | None]
    """None is the empty half of a bye."""
    consolation: bool = False
    state: State = State.WAITING
    winner: int | None = None
    """An entrant. None until it is settled, and when both forfeited."""
    score: tuple[int, int] | None = None
    """As the tie-breaks count it."""
    match_id: int | None = None
    cut_short: CutShort | None = None
    awarded: bool = False
    """Whether a walkover is the director's."""
    offer: Offer | None = None

    @property
    def is_settled(self) -> bool:
        return self.state not in (State.WAITING, State.PLAYING)

    @property
    def present(self) -> tuple[int, ...]:
        """Its entrants, without the empty half of a bye."""
        return tuple(entrant for entrant in self.entrants if entrant is not None)

    def opponent_of(self, entrant: int) -> int | None:
        return self.entrants[self.entrants[0] == entrant]

    def reopened(self) -> "Pairing":
        """Return it with no match and no result."""
        return Pairing(self.number, self.round, self.slot, self.entrants, self.consolation)


class NewPairing(NamedTuple):
    """A pairing that has no number yet."""

    round: int
    slot: int
    entrants: tuple[int | None, int | None]
    consolation: bool = False


@dataclass(frozen=True, slots=True)
class Rules:
    """How a tournament is played. A field added here is stored, drafted and repeated weekly with no more code."""

    format: Format
    rounds_asked: int = 0
    """Of a Swiss. 0 leaves it to the size of the field."""
    consolation: bool = False
    divisions_asked: int = 0
    """Of a league. 0 leaves it to the size of the field, or to the last season."""
    weeks: int = 0
    """Of a league's season. 0 is the usual."""
    last_season: int = 0
    """The id of the league by which this one is seeded. 0 seeds it by rating."""
    closed: bool = False
    """Whether only those may join whom the director admits."""

    def check(self) -> None:
        """Refuse rules that do not go together."""
        if self.rounds_asked and self.format is not Format.SWISS:
            raise Refusal("Only a Swiss takes a number of rounds.")
        if not 0 <= self.rounds_asked <= MOST_ROUNDS:
            raise Refusal("A Swiss has between 1 and {most} rounds.", most=MOST_ROUNDS)
        if self.consolation and self.format is not Format.KNOCKOUT:
            raise Refusal("Only a knockout has a consolation.")
        if (self.divisions_asked or self.weeks or self.last_season) and self.format is not Format.LEAGUE:
            raise Refusal("Only a league has divisions, weeks and seasons.")
        if not 0 <= self.divisions_asked <= MOST_DIVISIONS:
            raise Refusal("A league has between 1 and {most} divisions.", most=MOST_DIVISIONS)
        if not 0 <= self.weeks <= MOST_WEEKS:
            raise Refusal("A season has between 1 and {most} weeks.", most=MOST_WEEKS)


@dataclass(frozen=True, slots=True)
class Tournament(Rules):
    """The entrants, pairings and results of one event."""

    rounds: int = 0
    """Known from the start."""
    stage: Stage = Stage.SIGN_UP
    entrants: tuple[Entrant, ...] = ()
    """All who ever joined, in that order."""
    pairings: tuple[Pairing, ...] = ()
    numbered: int = 0
    """How many pairings have been made."""
    champion: int | None = None
    length: int = 0
    """Of its matches, as its terms have it. 0 for single games."""
    season: Season = Season()  # noqa: RUF009 - It is immutable.

    @classmethod
    def under(cls, rules: Rules) -> "Tournament":
        """Return a new tournament with these rules, and nobody in it."""
        return cls(**asdict(rules))

    @property
    def rules(self) -> Rules:
        return Rules(**{field.name: getattr(self, field.name) for field in fields(Rules)})

    def with_rules(self, rules: Rules) -> "Tournament":
        return replace(self, **asdict(rules))

    @property
    def is_signing_up(self) -> bool:
        return self.stage in (Stage.SIGN_UP, Stage.CHECK_IN)

    @property
    def is_running(self) -> bool:
        return self.stage is Stage.RUNNING

    @property
    def has_ended(self) -> bool:
        return not (self.is_signing_up or self.is_running)

    @property
    def active(self) -> list[int]:
        """The entrants who have not withdrawn."""
        return [number for number, entrant in enumerate(self.entrants) if entrant.out is None]

    @property
    def asking(self) -> list[int]:
        """Those who wait to be admitted."""
        return [number for number, entrant in enumerate(self.entrants) if entrant.out is Out.ASKING]

    @property
    def seeded(self) -> list[int]:
        """All who have taken part, the top seed first."""
        seeds = {number: entrant.seed for number, entrant in enumerate(self.entrants) if entrant.seed}
        return sorted(seeds, key=seeds.__getitem__)

    @property
    def playing(self) -> list[Pairing]:
        return [pairing for pairing in self.pairings if pairing.state is State.PLAYING]

    @property
    def unsettled(self) -> list[Pairing]:
        """The pairings that have no result yet, the earliest round first."""
        return sorted((each for each in self.pairings if not each.is_settled), key=lambda each: each.round)

    @property
    def rounds_paired(self) -> int:
        return max((pairing.round for pairing in self.pairings), default=0)

    def pairing(self, number: int) -> Pairing | None:
        return next((pairing for pairing in self.pairings if pairing.number == number), None)

    def pairings_of(self, entrant: int) -> list[Pairing]:
        return [pairing for pairing in self.pairings if entrant in pairing.entrants]

    def next_pairing(self, entrant: int) -> Pairing | None:
        """Return the entrant's pairing that is being played, or else their first that waits."""
        theirs = [pairing for pairing in self.unsettled if entrant in pairing.entrants]
        return min(theirs, key=lambda pairing: pairing.state is State.WAITING, default=None)

    def with_entrant(self, number: int, entrant: Entrant) -> "Tournament":
        """Return it with one entrant replaced. A number one past the last adds an entrant."""
        return replace(self, entrants=(*self.entrants[:number], entrant, *self.entrants[number + 1 :]))

    def with_out(self, number: int, out: Out | None) -> "Tournament":
        return self.with_entrant(number, self.entrants[number]._replace(out=out))

    def with_pairings(self, *changed: Pairing) -> "Tournament":
        by_number = {pairing.number: pairing for pairing in changed}
        return replace(self, pairings=tuple(by_number.get(pairing.number, pairing) for pairing in self.pairings))

    def paired(self, new_pairings: Iterable[NewPairing]) -> "Tournament":
        """Return it with these pairings numbered and added."""
        added = tuple(Pairing(number, *draft) for number, draft in enumerate(new_pairings, self.numbered))
        return replace(self, pairings=self.pairings + added, numbered=self.numbered + len(added))

    def without(self, *pairings: Pairing) -> "Tournament":
        return replace(self, pairings=tuple(pairing for pairing in self.pairings if pairing not in pairings))
