"""Resigning a game or conceding a match, at no other cost than the one that its question showed."""

from collections.abc import Awaitable, Callable
from typing import NamedTuple

from bot.core.consequences import digest, require_as_shown
from bot.core.hooks import Hook
from bot.core.people import Actor
from bot.core.store import Store, Transaction, action
from bot.engine import Offered, Refusal, Resigned
from bot.features.match.actions.saving import get_match
from bot.features.match.model.stored import StoredMatch
from storage import Session

from .turns import change_at_turn, seat_at

rating_checks = Hook[Callable[[Session, StoredMatch, int, float], Awaitable[bool]]]()
"""Each returns whether giving up at that time would cost a seat rating."""


class Cost(NamedTuple):
    """What giving up a match would cost. A button from before these were carried stands for `Cost(match_id)`."""

    match_id: int
    is_rated: bool = False
    points: int = 0
    """Those lost, where they count for a rating or in a session."""

    @classmethod
    def of(cls, stored: StoredMatch, seat: int, *, is_rated: bool) -> "Cost":
        return cls(stored.id, is_rated, points_at_stake(stored, seat) if is_rated or stored.match.money else 0)

    @property
    def digest(self) -> str:
        return digest(*self)


def points_at_stake(stored: StoredMatch, seat: int) -> int:
    """Return what conceding would cost where a game is paid for, and otherwise 0."""
    match = stored.match
    return 0 if match.length or match.game.result else match.resignations(seat)[-1] * match.game.cube.value


async def loss_is_rated(store: Store, stored: StoredMatch, seat: int) -> bool:
    """Whether giving up now would cost this seat rating."""
    return (await cost_of(store.db.reader, stored, seat, store.uptime.now())).is_rated


async def cost_of(db: Session, stored: StoredMatch, seat: int, now: float) -> Cost:
    return Cost.of(stored, seat, is_rated=any([await check(db, stored, seat, now) for check in rating_checks]))


@action
async def resign(
    tx: Transaction, actor: Actor, match_id: int, game_number: int, stake: int, value: int, shown: str
) -> StoredMatch:
    """Give up a game: at once at the largest value still possible, else as an offer.

    `stake` is the cube as the button showed it, so that nobody resigns for more than they read. `shown` is the digest
    of the `Cost`, as for `concede`.
    """
    stored = await get_match(tx, match_id)
    match, seat = stored.match, seat_at(stored, actor)
    if stored.between_games:
        raise Refusal("This game is over.")
    if (match.number, match.game.cube.value) != (game_number, stake) or value not in match.resignations(seat):
        raise Refusal("The game has moved on since that menu. Send /resign again.")
    require_as_shown(shown, (await cost_of(tx.session, stored, seat, tx.now)).digest)
    event = (Resigned if value == match.resignations(seat)[-1] else Offered)(seat, value)
    return await change_at_turn(tx, stored, seat, lambda stored, _: stored.after(event))


@action
async def concede(tx: Transaction, actor: Actor, match_id: int, shown: str) -> StoredMatch:
    """Give up a match, if `shown` is still the digest of its `Cost`."""
    stored = await get_match(tx, match_id)
    seat = seat_at(stored, actor)
    require_as_shown(shown, (await cost_of(tx.session, stored, seat, tx.now)).digest)
    return await change_at_turn(tx, stored, seat, lambda stored, seat: stored.conceded(seat, tx.dice))
