"""What wakes a tournament. It then reads for itself what has happened, so nothing here takes its lock."""

from storage import notices as stored_notices
from storage import tournaments

from .. import notices
from ..matches.stored import Origin
from ..news import Change
from ..store import Transaction
from ..work import Job

POSTER = "tournament"
"""The kind of its one lasting notice: the sign-up, and then the bracket or standings."""
TOURNAMENT_WORK = "tournament"
TIMEKEEPING_WORK = "timekeeping"
"""Its subject is a match."""


async def follow(tx: Transaction, change: Change) -> None:
    old, new = change
    if new.origin is not Origin.ARRANGED or not (change.ends or (old and old.chat != new.chat)):
        return
    row = await tournaments.get_match(tx.session, new.id)
    if row and change.ends:
        await tx.withdraw(Job(TIMEKEEPING_WORK, row.id))
        await wake(tx, row.tournament_id)
    elif row:
        # It has got its thread, which the poster links to.
        for poster in await stored_notices.about(tx.session, POSTER, row.tournament_id):
            await notices.mark_late(tx, poster)


async def forget(tx: Transaction, player: str) -> None:
    """Before the player is erased. Each of their tournaments then finds a nameless entrant, and withdraws them."""
    for row in await tournaments.open_of(tx.session, player):
        await wake(tx, row.id)


async def wake(tx: Transaction, tournament_id: int) -> None:
    await tx.make_due(Job(TOURNAMENT_WORK, tournament_id))
