"""What the passing of time does to a match. Each stage sets the next, so a warning always precedes a claim."""

from bot.engine import Conceded
from storage import Session, players, views

from .club import Club
from .endings import cancelled
from .pace import PACES, UNCLAIMED, Due, first_reminder
from .table import Remark, Table


async def pass_deadline(club: Club, match_id: int) -> None:
    """Take a match one stage on, if that is still due."""
    now = club.clock.running()

    def act(table: Table) -> Table:
        pace, due_at = PACES[table.row.pace], table.row.due_at
        if due_at is None or due_at > now:
            return table
        match table.row.due:
            case Due.EXPIRE:
                return cancelled(club, table, Remark.EXPIRED)
            case Due.REMIND:
                return table.changed(due=Due.WARN, due_at=due_at + pace.warn - first_reminder(table))
            case Due.WARN:
                return table.changed(due=Due.TIME_UP, due_at=now + pace.limit - pace.warn)
            case Due.TIME_UP:
                return table.changed(due=Due.FORFEIT, due_at=now + UNCLAIMED)
            case Due.FORFEIT:
                return table.after(Conceded(table.match.game.to_act, timed_out=True))
        return table

    await club.change(match_id, None, act, _alert)
    club.on_change(match_id)


async def _alert(session: Session, table: Table) -> None:
    """Post the board again for whoever should look at it: edits notify nobody."""
    if not table.is_live:
        return
    slow = table.match.game.to_act
    seat = 1 - slow if table.row.due == Due.FORFEIT else slow
    if table.row.due == Due.WARN:
        profile = await players.get(session, table.players[seat] or "")
        if profile and not profile.reminders:
            return
    shown = [view for view in await views.of_match(session, table.id) if not view.stalled and not view.parked]
    for view in [view for view in shown if view.seat == seat] or [view for view in shown if view.seat is None]:
        await views.repost(session, view.id, alert=seat)
