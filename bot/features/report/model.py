"""Which scores can be, and the match that a report stands for."""

from dataclasses import replace
from enum import StrEnum
from typing import NamedTuple

from bot.core.clocks import DAY
from bot.core.people import Actor, Chat, Profile
from bot.engine import SINGLE_GAME, VARIANTS, Ending, Match, Phase, Refusal, Result, Variant
from bot.engine.match import HIGHEST_CUBE
from bot.engine.position import BAR, CHECKERS, Position, side_of
from bot.features.match.model.stored import StoredMatch
from bot.features.match.model.terms import Terms
from bot.features.tournament.model.stored import StoredTournament
from storage.ratings import RatedResult
from storage.reports import ReportRow

Report = ReportRow
Score = tuple[int, int]

CONFIRM_WITHIN = 2 * DAY
AGREE_WITHIN = 7 * DAY
"""After a director has confirmed it."""

_WORST_LOSER = Position(side_of({BAR - 1: CHECKERS}), side_of({}))


class State(StrEnum):
    """How far a report has come."""

    PENDING = "pending"
    RULED = "ruled"
    """A director has confirmed it for the table. The opponent can still agree."""
    AGREED = "agreed"
    DISPUTED = "disputed"
    WITHDRAWN = "withdrawn"
    LAPSED = "lapsed"
    OVERTAKEN = "overtaken"
    """It lapsed when its tournament no longer waited for the match, so that it could not have been confirmed."""
    TAKEN_BACK = "taken-back"
    """It was ruled, and its result was taken back before the opponent answered."""


OPEN = (State.PENDING, State.RULED)
CLOSED = tuple(state for state in State if state not in OPEN)


class Claim(NamedTuple):
    """What a player says of a match. None is what they have left out."""

    score: Score
    """Their own points first."""
    variant: Variant | None = None
    length: int | None = None
    friendly: bool | None = None
    is_another: bool = False
    """Whether they say that it is not the match that had the same score lately."""

    def allows(self, terms: Terms) -> bool:
        """Whether nothing that was said contradicts these terms."""
        said = ((self.variant, terms.variant), (self.length, terms.length), (self.friendly, terms.friendly))
        return all(given in (None, term) for given, term in said)

    def terms(self, usual: Variant) -> Terms:
        """Return the terms of a match outside any tournament. The winner's points are its length, and 1-0 is a game."""
        implied = max(self.score) if max(self.score) > 1 else SINGLE_GAME
        length = implied if self.length is None else self.length
        return Terms(self.variant or usual, length, friendly=bool(self.friendly))


class Overview(NamedTuple):
    """A report with all that its message names."""

    report: Report
    tournament: StoredTournament | None
    elsewhere: StoredTournament | None
    """The next tournament that it could count in."""
    too_late_for: StoredTournament | None
    """The league that it would have counted in, had the season not been over."""
    director: Profile | None
    result: StoredMatch | None
    changes: list[RatedResult]


def require_open(report: Report, actor: Actor) -> None:
    """Refuse a report that is closed, with the reason, or that belongs to another community."""
    if actor.chat.community_key != report.community:
        raise Refusal("That match belongs to another chat.")
    if report.state == State.AGREED:
        raise Refusal("That result is already confirmed.")
    if report.state == State.LAPSED:
        raise Refusal("That report was not confirmed in time, and is closed.")
    if report.state in CLOSED:
        raise Refusal("That report is no longer open.")


def chat_of(report: Report) -> Chat:
    return replace(Chat.stored(report.chat, report.topic, report.community), language=report.language)


def terms_of(report: Report) -> Terms:
    return Terms(VARIANTS[report.variant], report.length, friendly=bool(report.friendly))


def keys_of(profile: Profile) -> set[str]:
    """Return the ways in which a report can name this player as its opponent."""
    return {profile.id, f"@{profile.username}"} if profile.username else {profile.id}


def match_of(report: Report) -> Match:
    """Return the match as it ended, with the reporter in seat 0."""
    return ended_match(terms_of(report), (report.score0, report.score1))


def require_winner(score: Score) -> None:
    if score[0] == score[1]:
        raise Refusal("{score} has no winner. Report a match once it is over.", score=_written(score))


def ended_match(terms: Terms, score: Score) -> Match:
    """Return a match that has ended with this score. Refuses a score that cannot end one on these terms."""
    require_winner(score)
    match, winner = terms.new_match(), int(score[1] > score[0])
    won, lost = score[winner], score[1 - winner]
    values, cubes = range(1, match.scoring.pays(_WORST_LOSER) + 1), _cubes(terms.variant, terms.length)
    result = None
    if terms.length == SINGLE_GAME:
        # The smallest value that fits, since a doubled win must not count as a gammon.
        value = next((value for value in values for cube in cubes if value * cube == won), None)
        if lost or value is None:
            raise Refusal("A single game cannot end {score}.", score=_written(score))
        result = Result(winner, value, won, Ending.BORNE_OFF)
    elif not lost < terms.length <= won < terms.length + values[-1] * cubes[-1]:
        raise Refusal("A match to {length} cannot end {score}.", length=terms.length, score=_written(score))
    return replace(match, score=score, winner=winner, game=replace(match.game, phase=Phase.OVER, result=result))


def _cubes(variant: Variant, length: int) -> list[int]:
    """Return the values that the cube can reach. Nobody doubles a stake that already wins the match."""
    cubes = [1]
    while variant.has_cube and cubes[-1] < (length or HIGHEST_CUBE):
        cubes.append(2 * cubes[-1])
    return cubes


def _written(score: Score) -> str:
    return f"{score[0]}-{score[1]}"
