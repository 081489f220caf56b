"""Blocks between players, and the limit on challenges that go unanswered."""

import math

from bot.core.clocks import DAY, HOUR, MINUTE
from bot.core.people import Actor
from bot.core.profiles import register
from bot.core.store import Store, Transaction, action
from bot.engine import Refusal
from bot.engine.typed import folded
from bot.features.club.actions import require_unbanned
from bot.features.match.actions.saving import save_match
from bot.features.match.model.rows import readable
from bot.features.match.model.stored import EndReason, Place, StoredMatch
from storage import Session, accounts, lobby, matches, talk
from storage.lobby import Block as Block

MOST_BLOCKS = 200
_MATCHES_RECALLED = 200
_UNANSWERED = {Place.PRIVATE: ((1, 10 * MINUTE), (3, DAY)), Place.SHARED: ((5, HOUR),)}
"""How many challenges to one person may go unanswered, and within how long. Fewer in private, where each notifies."""


async def has_blocked(db: Session, player: str | None, other: str | None) -> bool:
    return await lobby.is_blocked(db, player, other) if player and other else False


async def either_has_blocked(db: Session, first: str | None, second: str | None) -> bool:
    """Whether either player has blocked the other."""
    return await has_blocked(db, first, second) or await has_blocked(db, second, first)


async def require_no_block(db: Session, player: str, other: str | None) -> None:
    """Refuse if either player has blocked the other, and say which way."""
    if await has_blocked(db, player, other):
        raise Refusal("You have blocked this player. To play them, lift that with /block.")
    await require_unblocked(db, player, other)


async def require_unblocked(db: Session, player: str, other: str | None) -> None:
    """Refuse if `other` has blocked the player."""
    if await has_blocked(db, other, player):
        raise Refusal("This player is not taking matches with you.")


async def require_may_challenge(tx: Transaction, draft: StoredMatch) -> None:
    """Refuse a challenge across a block or a ban, or too soon after unanswered ones. The challenger must be locked."""
    challenger, invited = draft.players[0], draft.invited
    if not (challenger and invited):
        return
    named = await accounts.with_username(tx.session, invited[1:]) if invited.startswith("@") else None
    await require_no_block(tx.session, challenger, named.id if named else invited)
    await require_unbanned(tx, tx.actor.chat if tx.actor else draft.chat, named.id if named else invited)
    earlier = [
        row.ended_at or 0
        for row in await matches.ended_since(tx.session, challenger, tx.now - DAY)
        if (row.invited, row.place) == (invited, draft.place)
    ]
    waits = [earlier[most - 1] + within - tx.now for most, within in _UNANSWERED[draft.place] if len(earlier) >= most]
    if (wait := max(waits, default=0)) > 0:
        raise Refusal(
            "This player has not taken up your latest challenges. They can challenge you, "
            "or you can try again in {minutes} min.",
            minutes=math.ceil(wait / MINUTE),
        )


async def blocked_by(store: Store, player: str) -> list[Block]:
    """The blocks that a player has made."""
    return await lobby.blocks_of(store.db.reader, player)


async def recent_opponents(store: Store, player: str) -> list[StoredMatch]:
    """A match with each person whom the player has lately met or been challenged by, and has not blocked."""
    db, since = store.db.reader, store.uptime.now() - 7 * DAY
    rows = [*await matches.inviting(db, player), *await matches.open_of(db, player)]
    rows += [row for seat in (0, 1) for row in await matches.ended_since(db, player, since, seat)]
    rows += await matches.finished_of(db, player, None, 0, _MATCHES_RECALLED)
    by_id = {row.id: row for row in rows if not row.level}
    by_other = {other_in(stored, player)[0]: stored for stored in readable(by_id[key] for key in sorted(by_id))}
    found = [stored for other, stored in by_other.items() if other and not await has_blocked(db, player, other)]
    return sorted(found, key=lambda stored: -stored.id)


async def opponents_called(store: Store, player: str, name: str) -> list[StoredMatch]:
    """Return those of `recent_opponents` who have this name, or else this first name, on any platform."""
    name = folded(name).removeprefix("@")
    named = [(folded(other_in(stored, player)[1]), stored) for stored in await recent_opponents(store, player)]
    whole = [stored for theirs, stored in named if theirs == name]
    return whole or [stored for theirs, stored in named if theirs.startswith(f"{name} ")]


def other_in(stored: StoredMatch, player: str) -> tuple[str | None, str]:
    """The id and name of whoever faces the player, or has challenged them."""
    seat = stored.seats[0 if stored.invited == player else 1 - stored.seat_of(player)]
    return seat.player, seat.name


@action
async def block(tx: Transaction, actor: Actor, other: str, name: str) -> None:
    """Block a person, end any talk with them, and decline their challenges to the actor. A match in progress goes on.

    Of someone who is not stored, only a pseudonym is kept.
    """
    if other == actor.id:
        raise Refusal("You cannot block yourself.")
    await tx.lock_players(actor.id, other)
    if await has_blocked(tx.session, actor.id, other):
        return
    if len(await lobby.blocks_of(tx.session, actor.id)) >= MOST_BLOCKS:
        raise Refusal("You have blocked {most} players, which is the limit. Lift a block first.", most=MOST_BLOCKS)
    await register(tx, actor.profile)
    await talk.end(tx.session, actor.id, other)
    if await accounts.get(tx.session, other):
        await lobby.add_block(tx.session, Block(0, actor.id, other, name))
    else:
        await lobby.add_block(tx.session, Block(0, actor.id, tx.session.secret.pseudonym(other), "", tx.now))
    for stored in readable(await matches.open_of(tx.session, other)):
        if stored.is_waiting and stored.invited in (actor.id, f"@{actor.profile.username}"):
            await save_match(tx, stored, stored.cancelled(EndReason.DECLINED, tx.now))


@action
async def unblock(tx: Transaction, actor: Actor, block_id: int) -> None:
    await lobby.remove_block(tx.session, actor.id, block_id)
