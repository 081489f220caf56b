"""A tournament with its players, terms and chat, and the way to and from its rows."""

import json
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

from bot.core.people import Actor, Chat, Profile
from bot.engine import VARIANTS, Refusal
from bot.features.match.model.stored import Place
from bot.features.match.model.terms import Terms
from storage import Session, tournaments
from storage.tournaments import TournamentRow

from .options import MOST_EMPTY_WEEKS, Options, Schedule, Timing, timing_of
from .tournament import CutShort, Entrant, Format, Offer, Out, Pairing, Season, Stage, State, Tournament

FORMAT = 2
"""Format 1 lacks the last fields of each value, which came with leagues."""


@dataclass(frozen=True, slots=True)
class StoredTournament:
    """A tournament with its players, terms, chat and director."""

    id: int
    tournament: Tournament
    name: str
    terms: Terms
    chat: Chat
    place: Place
    """Where its matches are played. Shared is a thread each, where there can be one."""
    director: str | None
    created_at: float
    schedule: Schedule | None = None
    players: tuple[str | None, ...] = ()
    """By entrant. None has been forgotten."""
    acts: int = 0
    """How many its directors have made. A confirmation names this, and so counts once."""
    ended_at: float | None = None
    version: int = 1

    @classmethod
    def new(cls, options: Options, chat: Chat, place: Place, director: str, now: float) -> "StoredTournament":
        """Return a sign-up that has no id yet."""
        tournament = Tournament.under(options.rules)
        return cls(0, tournament, options.name, options.terms, chat, place, director, now, options.schedule)

    @property
    def options(self) -> Options:
        return Options(self.tournament.rules, self.terms, self.name, self.schedule)

    def with_options(self, options: Options) -> "StoredTournament":
        tournament = self.tournament.with_rules(options.rules)
        return replace(self, tournament=tournament, terms=options.terms, name=options.name, schedule=options.schedule)

    @property
    def timing(self) -> Timing:
        return timing_of(self.terms)

    @property
    def check_in(self) -> int:
        """The seconds of check-in before a set start. A league has none, since nobody has to be there for its start."""
        return 0 if self.tournament.format is Format.LEAGUE else self.timing.check_in

    @property
    def is_last_empty_week(self) -> bool:
        """Whether a weekly event stops with this one, having had no champion too many times in a row."""
        schedule, is_empty = self.schedule, self.tournament.stage is Stage.DESERTED
        return bool(schedule and schedule.weekly and is_empty and schedule.empty_weeks + 1 >= MOST_EMPTY_WEEKS)

    def number_of(self, player: str) -> int | None:
        return self.players.index(player) if player in self.players else None

    def with_tournament(self, tournament: Tournament) -> "StoredTournament":
        return replace(self, tournament=tournament)

    def with_player(self, player: str) -> tuple["StoredTournament", int]:
        """Return it with this player in `players`, and their number."""
        stored = self if player in self.players else replace(self, players=(*self.players, player))
        return stored, stored.players.index(player)

    def require_reader(self, actor: Actor) -> None:
        """Refuse all but its own community, and its entrants in private."""
        if actor.chat.community_key != self.chat.community_key and not (
            actor.chat.private and actor.id in self.players
        ):
            raise Refusal("That tournament belongs to another chat.")

    def require_director(self, actor: Actor, is_admin: bool) -> None:
        if actor.chat.community_key != self.chat.community_key:
            raise Refusal("That tournament belongs to another chat.")
        if actor.id != self.director and not is_admin:
            raise Refusal("Only this tournament's director, or an admin, can do that.")


async def load(db: Session, tournament_id: int) -> StoredTournament:
    row = await tournaments.get(db, tournament_id)
    if row is None:
        raise Refusal("That tournament no longer exists.")
    return await from_row(db, row)


async def from_row(db: Session, row: TournamentRow) -> StoredTournament:
    tournament = replace(_loads(row.state), length=row.length)
    return StoredTournament(
        id=row.id,
        tournament=tournament,
        name=row.name,
        terms=Terms(VARIANTS[row.variant], row.length, row.pace, bool(row.friendly)),
        chat=replace(Chat.stored(row.chat, row.topic, row.community), language=row.language),
        place=Place(row.place),
        director=row.director,
        created_at=row.created_at,
        schedule=Schedule(*json.loads(row.schedule)) if row.schedule else None,
        # A reader that holds no lock may see an entrant who has joined since the row was read.
        players=(await tournaments.players(db, row.id))[: len(tournament.entrants)],
        acts=row.acts,
        ended_at=row.ended_at,
        version=row.version,
    )


def to_row(stored: StoredTournament, *, with_state: bool = True) -> TournamentRow:
    """Return a tournament's row. One that is only compared can do without the state, whose JSON is slow to make."""
    chat, terms = stored.chat, stored.terms
    return TournamentRow(
        id=stored.id,
        version=stored.version,
        name=stored.name,
        chat=chat.key,
        topic=chat.topic,
        community=chat.community_key,
        language=chat.language,
        director=stored.director,
        variant=terms.variant.name,
        length=terms.length,
        pace=terms.pace,
        friendly=terms.friendly,
        place=stored.place,
        schedule=json.dumps(stored.schedule) if stored.schedule else None,
        state=_dumps(stored.tournament) if with_state else "",
        acts=stored.acts,
        champion=stored.tournament.champion,
        created_at=stored.created_at,
        ended_at=stored.ended_at,
    )


def _dumps(tournament: Tournament) -> str:
    fields = {name: getattr(tournament, name) for name in Tournament.__dataclass_fields__ if name != "length"}
    return json.dumps({"v": FORMAT, **fields}, separators=(",", ":"))


def _loads(text: str) -> Tournament:
    fields = json.loads(text)
    if fields.pop("v") > FORMAT:
        raise Refusal("That tournament was stored by a newer release. Please tell the host.")
    season = Season(*fields.get("season", ()))
    typed: dict[str, Any] = {
        "format": Format(fields["format"]),
        "stage": Stage(fields["stage"]),
        "entrants": tuple(
            Entrant(seed, here, out and Out(out), *more) for seed, here, out, *more in fields["entrants"]
        ),
        "season": season._replace(reported=tuple(season.reported)),
        "pairings": tuple(map(_pairing, fields["pairings"])),
    }
    return Tournament(**fields | typed)


def _pairing(fields: list[Any]) -> Pairing:
    number, round_number, slot, (a, b), side, state, winner, score, match_id, cut_short, awarded, *offer = fields
    cut_short = cut_short and CutShort(cut_short[0], cut_short[1] and tuple(cut_short[1]))
    result = (State(state), winner, score and tuple(score), match_id, cut_short, awarded)
    return Pairing(number, round_number, slot, (a, b), side, *result, Offer(*offer[0]) if any(offer) else None)


class Overview(NamedTuple):
    """A tournament with all that its messages name."""

    stored: StoredTournament
    profiles: Mapping[str, Profile]
    director: Profile | None
    rooms: Mapping[int, Chat]
    """By match, for those in progress that have a thread."""
    namesakes: frozenset[str] = frozenset()
    """The names, case-folded, that several entrants have."""
    reported: frozenset[int] = frozenset()
    """Its matches that were played over the board."""
    divisions: Sequence[Sequence[int]] = ()
    """Of a league's sign-up, as they would be if it started now."""
    zone: str = "UTC"
    """In which its times are written."""

    def profile(self, entrant: int) -> Profile | None:
        return self.profiles.get(self.stored.players[entrant] or "")


class MatchOverview(NamedTuple):
    """A match as its tournament knows it."""

    overview: Overview
    pairing: Pairing
    deadline: float
    """By the wall's time."""
    is_replay: bool
