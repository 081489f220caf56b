"""A league's season: agreeing to play, the reminders, the end, and what an unplayed match earns.

`now` is by the wall's clock. How long someone has been kept waiting is in uptime, so an outage counts against nobody.
"""

from collections.abc import Collection
from dataclasses import replace

from bot.core.clocks import DAY
from bot.engine import Refusal
from bot.features.match.model.timers import PACES

from .tournament import Format, Offer, Out, Pairing, State, Tournament

WEEK = 7 * DAY
USUAL_WEEKS = 8
LONG_WAIT = 2 * DAY
"""Whoever has kept an opponent waiting this much longer than they have waited forfeits their unplayed match."""
LAST_CALL = 3 * DAY
"""From the last reminder to the end. It is longer than `LONG_WAIT`, so that acting on it can still earn a match."""
_SHORTEST_LAST_CALL = DAY


def begun(tournament: Tournament, now: float) -> Tournament:
    ends_at = now + (tournament.weeks or USUAL_WEEKS) * WEEK
    return replace(tournament, season=tournament.season._replace(ends_at=ends_at))


def extended(tournament: Tournament) -> Tournament:
    """Return it with a week more, and open again if it was only waiting for its last matches."""
    season = tournament.season
    return replace(tournament, season=season._replace(ends_at=season.ends_at + WEEK, closed_at=None))


def next_reminder(tournament: Tournament) -> float | None:
    """Return when the players are next reminded: at the start, each week, and at the last call."""
    season = tournament.season
    last_call = season.ends_at - LAST_CALL
    return min(season.reminded_at + WEEK, last_call) if season.reminded_at < last_call else None


def next_moment(tournament: Tournament) -> float | None:
    """Return the time of the next reminder or of the end, unless this is no league whose season is open."""
    if tournament.format is not Format.LEAGUE or not tournament.is_running or tournament.season.closed_at is not None:
        return None
    return next_reminder(tournament) or tournament.season.ends_at


def reminded(tournament: Tournament, now: float, uptime: float) -> Tournament:
    """Note a reminder. The end follows it by at least a day in which the bot is up."""
    season = tournament.season._replace(reminded_at=now, not_before=uptime + _SHORTEST_LAST_CALL)
    return replace(tournament, season=season._replace(ends_at=max(season.ends_at, now + _SHORTEST_LAST_CALL)))


def at_the_end(tournament: Tournament, now: float, uptime: float) -> Tournament:
    """Close the season to new matches, or put its end off if the bot was down for the last call."""
    season = tournament.season
    if uptime < season.not_before:
        return replace(tournament, season=season._replace(ends_at=now + season.not_before - uptime + 1))
    return replace(tournament, season=season._replace(closed_at=uptime))


def require_time_left(tournament: Tournament) -> None:
    if tournament.season.closed_at is not None:
        raise Refusal("The season is over. Only the matches in progress are still played out.")


def to_play(tournament: Tournament) -> list[Pairing]:
    """Return the pairings that have not begun, of players who are both still in."""
    active = {*tournament.active}
    return [each for each in tournament.pairings if each.state is State.WAITING and active.issuperset(each.present)]


def agreed(tournament: Tournament) -> list[Pairing]:
    """Return the pairings for which both players are ready."""
    return [each for each in to_play(tournament) if each.offer and each.offer.accepted]


def left_to(tournament: Tournament, entrant: int | None) -> dict[int, Pairing]:
    """Return, by opponent, the matches that an entrant has yet to agree on."""
    theirs = [each for each in to_play(tournament) if entrant in each.present]
    waiting = [each for each in theirs if not (each.offer and each.offer.accepted)]
    return dict(sorted((other, each) for each in waiting for other in each.present if other != entrant))


def who_waits(pairing: Pairing) -> int | None:
    """Return the entrant whose word that they are ready has had no answer, whether or not it has lapsed."""
    offer = pairing.offer
    return pairing.present[offer.seat] if offer and offer.since is not None else None


def who_is_ready(pairing: Pairing, now: float) -> int | None:
    return who_waits(pairing) if pairing.offer and pairing.offer.until > now else None


def ready(
    tournament: Tournament, entrant: int, opponents: Collection[int], pace: str, now: float, uptime: float
) -> Tournament:
    """Record that an entrant is ready for these opponents, or if none is given for all, for as long as a challenge.

    Only at the relaxed pace are several matches played at once. At any other, the first agreement ends both players'
    other offers.
    """
    require_player(tournament, entrant)
    left = {other: each for other, each in left_to(tournament, entrant).items() if not opponents or other in opponents}
    if not left:
        raise Refusal("You have no such match left to start. See My matches.")
    if pace != "relaxed":
        if any(entrant in each.present for each in tournament.playing + agreed(tournament)):
            raise Refusal("Finish the league match that you are playing first.")
        if waiting := next((each for other, each in left.items() if who_is_ready(each, now) == other), None):
            return _alone(tournament, _answered(waiting, entrant, now, now, uptime), now)
    until = now + PACES[pace].challenge
    return tournament.with_pairings(*(_answered(each, entrant, now, until, uptime) for each in left.values()))


def not_ready(tournament: Tournament, entrant: int, now: float, uptime: float) -> Tournament:
    """Take back an entrant's standing offers. One that was an answer is then none, and its opponent waits again."""

    def taken_back(pairing: Pairing, offer: Offer) -> Pairing:
        if offer.is_answer:
            other = 1 - offer.seat
            return pairing._replace(offer=Offer(other, now, uptime, _lead(pairing, other, uptime)))
        return pairing._replace(offer=offer._replace(lead=_lead(pairing, offer.seat, uptime), since=None))

    standing = [each for each in left_to(tournament, entrant).values() if who_is_ready(each, now) == entrant]
    return tournament.with_pairings(*(taken_back(each, each.offer) for each in standing if each.offer))


def require_player(tournament: Tournament, entrant: int) -> None:
    """Refuse all but an entrant of a league whose season is open."""
    if tournament.has_ended:
        raise Refusal("This tournament is over.")
    if tournament.format is not Format.LEAGUE or not tournament.is_running or entrant not in tournament.active:
        raise Refusal("You are not in this tournament.")
    require_time_left(tournament)


def _answered(pairing: Pairing, entrant: int, now: float, until: float, uptime: float) -> Pairing:
    """Return a pairing once one of its players has said that they are ready."""
    seat, old = pairing.present.index(entrant), pairing.offer
    is_answer = who_waits(pairing) not in (None, entrant)
    if old and who_is_ready(pairing, now) == entrant:
        until, is_answer = old.until, old.is_answer  # Saying it again neither prolongs it nor calls the opponent twice.
    accepted = who_is_ready(pairing, now) not in (None, entrant)
    return pairing._replace(offer=Offer(seat, until, uptime, _lead(pairing, seat, uptime), accepted, is_answer))


def _alone(tournament: Tournament, accepted: Pairing, now: float) -> Tournament:
    """Record an agreement, and let its players' other offers lapse."""
    lapsed = [
        each._replace(offer=each.offer._replace(until=now))
        for each in to_play(tournament)
        if each.offer and who_is_ready(each, now) in accepted.present
    ]
    return tournament.with_pairings(*lapsed, accepted)


def _lead(pairing: Pairing, seat: int, uptime: float) -> float:
    """Return how much longer this seat has waited for an answer than the other, in all."""
    offer = pairing.offer
    if offer is None:
        return 0
    lead = offer.lead + (0 if offer.since is None else uptime - offer.since)
    return lead if offer.seat == seat else -lead


def reported(tournament: Tournament) -> list[Pairing]:
    """Return the pairings that were played over the board, and wait for a confirmation. The season waits for them."""
    return [each for each in to_play(tournament) if each.number in tournament.season.reported]


def awaited_back(tournament: Tournament) -> set[int]:
    """Return the withdrawn players for whose return alone the season is still open."""
    is_open = tournament.format is Format.LEAGUE and tournament.is_running and tournament.season.closed_at is None
    if not is_open or tournament.playing or to_play(tournament):
        return set()
    away = {number for number, each in enumerate(tournament.entrants) if each.out is Out.LEFT and not each.has_rejoined}
    able = away.union(tournament.active)
    return away & {
        entrant for each in tournament.unsettled if able.issuperset(each.present) for entrant in each.present
    }


def is_played_out(tournament: Tournament) -> bool:
    """Whether no match is in progress, and no other can still get a result."""
    if tournament.format is not Format.LEAGUE or tournament.playing:
        return False
    if tournament.season.closed_at is None:
        return not (to_play(tournament) or awaited_back(tournament))
    return not (agreed(tournament) or reported(tournament))


def without_unplayed(tournament: Tournament) -> Tournament:
    """Settle what was never played. It goes to a player who was kept waiting clearly longer, and else to nobody."""
    closed_at, playable = tournament.season.closed_at or 0, to_play(tournament)

    def settled(pairing: Pairing) -> Pairing:
        waited = [each for seat, each in enumerate(pairing.present) if _lead(pairing, seat, closed_at) >= LONG_WAIT]
        return pairing._replace(state=State.WALKOVER, winner=waited[0] if waited and pairing in playable else None)

    return tournament.with_pairings(*map(settled, tournament.unsettled))
