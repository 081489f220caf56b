"""Finding the tournament's pairing that a report would settle."""

from typing import NamedTuple

from bot.core.store import Transaction
from bot.engine import Refusal
from bot.features.report.model import Claim, Report, terms_of
from bot.features.tournament.actions import saving
from bot.features.tournament.model import season
from bot.features.tournament.model.stored import StoredTournament, from_row
from bot.features.tournament.model.tournament import Pairing, State
from bot.messaging.screen import next_choice
from storage import Session, tournaments


class Fixture(NamedTuple):
    """A pairing that has no result yet, with its tournament."""

    stored: StoredTournament
    pairing: Pairing


async def fixtures_between(db: Session, community: str, players: tuple[str, str], claim: Claim) -> list[Fixture]:
    """Return these two players' next pairing in each tournament that the claim could be about. Those in play lead."""
    held = await _open_of(db, community, players[0])
    found = [
        Fixture(stored, pairings[0])
        for stored in held
        if claim.allows(stored.terms) and (pairings := _unsettled_between(stored, players))
    ]
    return sorted(found, key=lambda each: each.pairing.state is not State.PLAYING)


async def fixtures_for(db: Session, report: Report) -> list[Fixture]:
    """Return the pairings that a report could settle without a change of its terms."""
    terms = terms_of(report)
    claim = Claim((report.score0, report.score1), terms.variant, terms.length, terms.friendly)
    return await fixtures_between(db, report.community, (report.reporter, report.opponent), claim)


async def next_fixture(db: Session, report: Report) -> Fixture | None:
    """Return the pairing that a report would be pointed at next. After the last comes none."""
    fixtures = {each.stored.id: each for each in await fixtures_for(db, report)}
    return fixtures.get(next_choice([*fixtures, 0], report.tournament_id))


async def league_missed_by(db: Session, report: Report) -> StoredTournament | None:
    """Return a league that has this match unplayed, but whose season is over."""
    terms = terms_of(report)
    for stored in await _open_of(db, report.community, report.reporter):
        entrants = {stored.number_of(report.reporter), stored.number_of(report.opponent)}
        is_closed = stored.tournament.season.closed_at is not None
        fits = (stored.terms.variant, stored.terms.length) == (terms.variant, terms.length)
        if is_closed and fits and any({*each.present} == entrants for each in season.to_play(stored.tournament)):
            return stored
    return None


async def _open_of(db: Session, community: str, player: str) -> list[StoredTournament]:
    return [await from_row(db, row) for row in await tournaments.open_of(db, player) if row.community == community]


async def locked_fixture(tx: Transaction, report: Report) -> Fixture:
    """Lock a report's tournament, and return its pairing. Refuses if that can no longer take a result."""
    stored = await saving.load_for_update(tx, report.tournament_id)
    for pairing in _unsettled_between(stored, (report.reporter, report.opponent)):
        if pairing.number == report.pairing:
            return Fixture(stored, pairing)
    raise Refusal(
        "The tournament no longer waits for this match, so nothing has changed. Its reporter can still have it count "
        "as an ordinary match."
    )


def _unsettled_between(stored: StoredTournament, players: tuple[str, str]) -> list[Pairing]:
    tournament, entrants = stored.tournament, {stored.number_of(player) for player in players}
    if not (tournament.is_running and entrants <= {*tournament.active}):
        return []
    # Once a league's season is over, only its matches in progress and those already reported can get a result.
    is_open = tournament.season.closed_at is None
    awaited = tournament.unsettled if is_open else tournament.playing + season.reported(tournament)
    return [pairing for pairing in awaited if {*pairing.present} == entrants]
