"""Reading reports for their messages."""

from contextlib import suppress

from bot.core.people import Actor
from bot.core.profiles import stored_profile
from bot.core.store import Store
from bot.features.match.actions.saving import NoSuchMatch, get_match
from bot.features.report.model import OPEN, Overview, Report, State, keys_of
from bot.features.tournament.actions.queries import find
from bot.features.tournament.actions.queries import overview_of as tournament_overview_of
from bot.features.tournament.model import season
from bot.features.tournament.model.stored import Overview as TournamentOverview
from storage import ratings, reports

from .pairings import league_missed_by, next_fixture


async def overview_of(store: Store, report_id: int) -> Overview | None:
    """Return a report with all that its message names, or None if it has been erased."""
    report = await reports.get(store.reader, report_id)
    return await _overview(store, report) if report else None


async def league_still_waiting(store: Store, overview: Overview) -> TournamentOverview | None:
    """Return the league whose season is open, and in which the reported match has yet to be agreed on."""
    stored, report = overview.tournament, overview.report
    if stored is None or season.next_moment(stored.tournament) is None:
        return None
    left = season.left_to(stored.tournament, stored.number_of(report.reporter))
    return await tournament_overview_of(store, stored) if stored.number_of(report.opponent) in left else None


async def open_for(store: Store, actor: Actor, count: int) -> list[Overview]:
    """Return the first of this community's open reports that the actor may act on: by them, about them, or directed."""
    found, keys = await reports.in_state(store.reader, actor.chat.community_key, *OPEN), keys_of(actor.profile)
    events = {each.tournament_id for each in found if each.tournament_id}
    directed = {event for event in events if (await find(store, event)).director == actor.id}
    theirs = [each for each in found if each.opponent in keys]
    pending = [each for each in found if each.state == State.PENDING and each not in theirs]
    theirs += [each for each in pending if each.reporter == actor.id or each.tournament_id in directed]
    return [await _overview(store, each) for each in theirs[:count]]


async def _overview(store: Store, report: Report) -> Overview:
    db, result = store.reader, None
    with suppress(NoSuchMatch):
        result = await get_match(store, report.match_id) if report.match_id else None
    is_pending = report.state == State.PENDING
    elsewhere = await next_fixture(db, report) if is_pending else None
    return Overview(
        report,
        await find(store, report.tournament_id) if report.tournament_id else None,
        elsewhere.stored if elsewhere else None,
        await league_missed_by(db, report) if is_pending and not report.tournament_id else None,
        await stored_profile(store, report.director),
        result,
        await ratings.results_of_match(db, result.id) if result else [],
    )
