"""What a reporter does: making a report within its limits, pointing it at another tournament, and withdrawing it."""

from bot.core.clocks import DAY
from bot.core.people import Actor
from bot.core.profiles import register
from bot.core.store import Transaction, action
from bot.engine import Refusal, Variant
from bot.features.club.actions import require_unbanned
from bot.features.lobby.actions.blocks import require_no_block
from bot.features.lobby.actions.challenges import Invitee
from bot.features.match.model.rows import readable
from bot.features.match.model.stored import Status
from bot.features.match.model.terms import Terms
from bot.features.report.model import (
    OPEN,
    Claim,
    Report,
    State,
    chat_of,
    ended_match,
    keys_of,
    require_open,
    require_winner,
)
from storage import accounts, matches, reports

from . import saving
from .pairings import Fixture, fixtures_between, locked_fixture, next_fixture

MOST_OF_A_PLAYER = 5
MOST_IN_A_COMMUNITY = 200
"""Reports that wait for a confirmation."""
MOST_UNCONFIRMED = 3
"""One player's reports against another that came to nothing in a day. Each has notified the other."""


@action
async def report(tx: Transaction, actor: Actor, opponent: Invitee, claim: Claim, usual: Variant) -> Report:
    """Post a score for the opponent to confirm. It is for the two players' tournament match, if that fits the claim."""
    chat, profile = actor.chat, actor.profile
    if opponent.key in keys_of(profile):
        raise Refusal("Name your opponent, not yourself.")
    require_winner(claim.score)
    await saving.lock(tx, chat.community_key, actor.id, opponent.key)
    await _refuse_repeat(tx, actor, opponent, claim)
    await _require_room(tx, actor, opponent)
    fixture = _fitting(await fixtures_between(tx.session, chat.community_key, (actor.id, opponent.key), claim), claim)
    terms = fixture.stored.terms if fixture else claim.terms(usual)
    ended_match(terms, claim.score)
    await register(tx, profile)
    new = Report(
        0,
        State.PENDING,
        *(chat.key, chat.topic, chat.community_key, chat.language or profile.language or profile.client_language),
        *(actor.id, opponent.key, profile.name, opponent.name),
        *(terms.variant.name, terms.length, terms.friendly),
        *claim.score,
        tx.now,
    )
    new = await _for_fixture(tx, new, fixture)
    await require_may_meet(tx, new, actor.id, opponent.key)
    return await saving.add(tx, new)


async def require_may_meet(tx: Transaction, report: Report, player: str, other: str) -> None:
    """Refuse a result of a banned player, or one across a block unless a tournament has paired the two."""
    for each in (player, other):
        await require_unbanned(tx, chat_of(report), each)
    if not report.tournament_id:
        await require_no_block(tx.session, player, other)


def _fitting(fixtures: list[Fixture], claim: Claim) -> Fixture | None:
    """Return the pairing that the score fits best. If it fits none of them it is refused, as a likely slip."""
    fitting = [each for each in fixtures if _can_end(each.stored.terms, claim)]
    if fitting or not fixtures:
        return min(fitting, key=lambda each: each.stored.terms.length != max(claim.score), default=None)
    score, length = "-".join(map(str, claim.score)), fixtures[0].stored.terms.length
    if length:
        raise Refusal(
            "Your tournament match is to {length}, and cannot end {score}. To report another match, add its length.",
            length=length,
            score=score,
        )
    raise Refusal(
        "Your tournament match is a single game, and cannot end {score}. To report another match, add its length.",
        score=score,
    )


def _can_end(terms: Terms, claim: Claim) -> bool:
    try:
        ended_match(terms, claim.score)
    except Refusal:
        return False
    return True


async def _for_fixture(tx: Transaction, report: Report, fixture: Fixture | None) -> Report:
    if fixture is None:
        return report._replace(tournament_id=0, pairing=0)
    report = report._replace(tournament_id=fixture.stored.id, pairing=fixture.pairing.number)
    await locked_fixture(tx, report)  # So that a season cannot end at this moment without seeing the report.
    return report


async def _refuse_repeat(tx: Transaction, actor: Actor, opponent: Invitee, claim: Claim) -> None:
    """Refuse a report while the two have one waiting, or one of a score that they have had in the last day."""
    community, name = actor.chat.community_key, opponent.name
    known = await accounts.get(tx.session, opponent.key)
    their_keys = keys_of(known) if known else {opponent.key}
    for old in await reports.in_state(tx.session, community, *OPEN):
        is_theirs = old.reporter == opponent.key and old.opponent in keys_of(actor.profile)
        if not (is_theirs or (old.reporter == actor.id and old.opponent in their_keys)):
            continue
        is_same = claim.score == ((old.score1, old.score0) if is_theirs else (old.score0, old.score1))
        if old.state == State.RULED and (claim.is_another or not is_same):
            continue
        if not is_theirs:
            raise Refusal("Your report is still waiting for {name}. /report alone shows it.", name=name)
        if is_same:
            raise Refusal(
                "{name} has already reported that. Press Confirm under it: /report alone shows it.", name=name
            )
        raise Refusal(
            "{name} has reported another score. Confirm or dispute that first: /report alone shows it.", name=name
        )
    for seat in () if claim.is_another else (0, 1):
        for old_match in readable(await matches.ended_since(tx.session, actor.id, tx.now - DAY, seat)):
            score = old_match.match.score
            stands = old_match.status is Status.FINISHED and not old_match.taken_back
            found = (old_match.chat.community_key, old_match.players[1 - seat], (score[seat], score[1 - seat]))
            if stands and found == (community, opponent.key, claim.score):
                raise Refusal(
                    "That result is already in /history. If another match ended with the same score, add “again”."
                )


async def _require_room(tx: Transaction, actor: Actor, opponent: Invitee) -> None:
    own = [each for each in await reports.naming(tx.session, actor.id, None) if each.reporter == actor.id]
    if sum(each.state == State.PENDING for each in own) >= MOST_OF_A_PLAYER:
        raise Refusal(
            "You have {most} reports waiting, which is the limit. /report alone shows those of this chat.",
            most=MOST_OF_A_PLAYER,
        )
    failed = [each for each in own if each.state not in (*OPEN, State.AGREED) and each.changed_at > tx.now - DAY]
    if sum(each.opponent == opponent.key for each in failed) >= MOST_UNCONFIRMED:
        raise Refusal(
            "Your last {most} reports against this player were not confirmed. They can report it, or try tomorrow.",
            most=MOST_UNCONFIRMED,
        )
    if len(await reports.in_state(tx.session, actor.chat.community_key, State.PENDING)) >= MOST_IN_A_COMMUNITY:
        raise Refusal("{most} reports are waiting here, which is the limit. Try later.", most=MOST_IN_A_COMMUNITY)


@action
async def count_elsewhere(tx: Transaction, actor: Actor, report_id: int) -> None:
    """Point a report at the two players' next tournament on the same terms, and after the last at none."""
    old = await _own_pending(tx, actor, report_id)
    new = await _for_fixture(tx, old, await next_fixture(tx.session, old))
    await require_may_meet(tx, new, actor.id, old.opponent)
    await saving.save(tx, old, new)


@action
async def withdraw(tx: Transaction, actor: Actor, report_id: int) -> None:
    old = await _own_pending(tx, actor, report_id)
    await saving.save(tx, old, old._replace(state=State.WITHDRAWN))


async def _own_pending(tx: Transaction, actor: Actor, report_id: int) -> Report:
    report = await saving.load_for_update(tx, report_id)
    require_open(report, actor)
    if actor.id != report.reporter:
        raise Refusal("Only the player who reported it can do that.")
    if report.state == State.RULED:
        raise Refusal("A director has already confirmed this for the table.")
    return report
