"""Confirming or disputing a report. A confirmed one is stored as a finished match, and rated as any other."""

from dataclasses import replace

from bot.core.people import Actor, Profile
from bot.core.profiles import register
from bot.core.store import Transaction, action
from bot.engine import Refusal
from bot.features.club.actions import correct_line, require_unbanned
from bot.features.lobby.actions.seating import new_draft
from bot.features.match.actions.saving import add_match, get_match, save_match
from bot.features.match.model.snapshot import Snapshot
from bot.features.match.model.stored import EndReason, Origin, Place, Seat, Status, StoredMatch
from bot.features.rating.actions.results import rate_agreed
from bot.features.report.model import Report, State, chat_of, ended_match, keys_of, require_open, terms_of
from bot.features.tournament.actions import saving as tournament_saving
from bot.features.tournament.model.progress import verdict_of, with_verdict
from storage import tournaments
from storage.tournaments import TournamentMatch

from . import saving
from .pairings import Fixture, locked_fixture
from .reporting import require_may_meet


@action
async def confirm(tx: Transaction, actor: Actor, report_id: int, tournament_seen: int, *, is_admin: bool) -> Report:
    """Agree to a report as its opponent, or confirm it for its tournament's table as a director."""
    old = await saving.load_for_update(tx, report_id)
    require_open(old, actor)
    if actor.id == old.reporter:
        raise Refusal("You cannot confirm your own report. It waits for {name}.", name=old.name1)
    if tournament_seen != old.tournament_id:
        raise Refusal("The terms have just changed. Look at them again.")
    await register(tx, actor.profile)
    if old.opponent in keys_of(actor.profile):
        return await saving.save(tx, old, await _agreed(tx, actor, old))
    return await saving.save(tx, old, await _ruled(tx, actor, old, is_admin=is_admin))


async def _agreed(tx: Transaction, actor: Actor, old: Report) -> Report:
    new = old._replace(state=State.AGREED, opponent=actor.id, name1=actor.profile.name)
    await require_may_meet(tx, new, actor.id, new.reporter)
    if old.match_id:
        await rate_agreed(tx, await get_match(tx, old.match_id))
        await correct_line(tx, old.match_id)
        return new
    if old.tournament_id:
        return new._replace(match_id=await _settle(tx, new, await locked_fixture(tx, new)))
    return new._replace(match_id=(await _add_result(tx, new, Origin.CHALLENGE)).id)


async def _ruled(tx: Transaction, actor: Actor, old: Report, *, is_admin: bool) -> Report:
    if not old.tournament_id:
        raise Refusal("Only {name} can answer this report.", name=old.name1)
    if old.state == State.RULED:
        raise Refusal("A director has already confirmed this for the table.")
    fixture = await locked_fixture(tx, old)
    if not (is_admin or actor.id == fixture.stored.director):
        raise Refusal("Only {name}, or a director who is not in the match, can confirm this.", name=old.name1)
    await require_unbanned(tx, actor.chat, actor.id)
    await require_may_meet(tx, old, old.reporter, old.opponent)
    new = old._replace(state=State.RULED, director=actor.id)
    return new._replace(match_id=await _settle(tx, new, fixture))


@action
async def dispute(tx: Transaction, actor: Actor, report_id: int) -> Report:
    """Refuse a report as its opponent. What a director has confirmed stays in the table, unrated."""
    old = await saving.load_for_update(tx, report_id)
    require_open(old, actor)
    if old.opponent not in keys_of(actor.profile):
        raise Refusal("Only {name} can answer this report.", name=old.name1)
    return await saving.save(tx, old, old._replace(state=State.DISPUTED))


async def _settle(tx: Transaction, report: Report, fixture: Fixture) -> int:
    """Make a report its pairing's result, in place of any match that the bot has started. Returns the result's id."""
    stored, pairing = fixture
    if pairing.match_id and (started := await get_match(tx, pairing.match_id)).is_live:
        await save_match(tx, started, started.cancelled(EndReason.OVER_THE_BOARD, tx.now))
    elif pairing.match_id:
        raise Refusal("This match is over.")  # It has ended since its tournament was loaded.
    result = await _add_result(tx, report, Origin.ARRANGED, int(stored.players[pairing.present[1]] == report.reporter))
    row = TournamentMatch(result.id, stored.id, pairing.number, tx.uptime, "", tx.uptime, tx.uptime)
    await tournaments.put_match(tx.session, row)
    settled = with_verdict(stored.tournament, pairing._replace(match_id=result.id), verdict_of(result))
    await tournament_saving.save(tx, stored, stored.with_tournament(settled))
    return result.id


async def _add_result(tx: Transaction, report: Report, origin: Origin, reporters_seat: int = 0) -> StoredMatch:
    """Store a report as a finished match. Its listeners rate it, and post it in the results chat."""
    terms = terms_of(report)
    sides = [
        (Seat(report.reporter, report.name0, tx.now), report.score0),
        (Seat(report.opponent, report.name1, tx.now), report.score1),
    ]
    (first, first_points), (second, second_points) = reversed(sides) if reporters_seat else sides
    draft = new_draft(tx, origin, Place.SHARED, terms, chat_of(report), Profile(report.reporter, report.name0))
    result = replace(
        draft,
        snapshot=Snapshot(ended_match(terms, (first_points, second_points))),
        seats=(first, second),
        status=Status.FINISHED,
        ended_at=tx.now,
        reported=True,
        end_reason=EndReason.NOT_AGREED if report.state == State.RULED else None,
    )
    return await add_match(tx, result)
