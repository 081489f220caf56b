"""The work that nobody's tap is waiting on: the computer's turns and the deadlines. What is due is in the database."""

import asyncio
import logging
from functools import partial

from bot.computer import Computer, ComputerFailed, Level
from bot.engine import Event, Match, Refusal, Rolled
from storage import StorageError, matches, upkeep

from .club import Actor, Club
from .deadlines import pass_deadline
from .pace import DAY, HOUR, MINUTE, Due
from .table import COMPUTER_SEAT, Table
from .turns import at_turn

log = logging.getLogger(__name__)

_SWEEP_SECONDS = 1.0
_SWEEP_SIZE = 20
"""Deadlines a second, which keeps a backlog's reminders within the platforms' overall limits."""
_BEAT_SECONDS = 10
_RETRY_SECONDS = 5 * MINUTE


class Keeper:
    def __init__(self, club: Club, computer: Computer) -> None:
        self._club = club
        self._computer = computer
        self._thinking: dict[int, asyncio.Task[None]] = {}
        self._last_beat = club.clock.now()

    async def run(self) -> None:
        while True:
            try:
                await self.sweep()
            except StorageError as error:
                log.warning("deadlines must wait: %s", error)
            await asyncio.sleep(_SWEEP_SECONDS)

    @property
    def idle(self) -> bool:
        return not self._thinking

    async def close(self) -> None:
        """A turn that is cut short stays due, and is played after the restart."""
        for task in self._thinking.values():
            task.cancel()
        await asyncio.gather(*self._thinking.values(), return_exceptions=True)

    async def sweep(self) -> None:
        """Attend to what is due now."""
        club, now = self._club, self._club.clock.now()
        if abs(now - self._last_beat) >= _BEAT_SECONDS:
            await club.clock.beat(club.db)
            async with club.db.statement() as session:
                await upkeep.drop_sightings(session, before=now - 2 * DAY)
            self._last_beat = now
        for match_id, due in await matches.due(club.db.reader, club.clock.running(), _SWEEP_SIZE + len(self._thinking)):
            if due in (Due.COMPUTER, Due.RETRY):
                self.think(match_id)
                continue
            try:
                await pass_deadline(club, match_id)
            except StorageError:
                raise
            except Exception:
                await self._set_aside(match_id)

    def think(self, match_id: int) -> asyncio.Task[None]:
        """Have the computer act in this match until it is a person's turn."""
        task = self._thinking.get(match_id)
        if task is None or task.done():
            task = self._thinking[match_id] = asyncio.create_task(self._think(match_id))
        return task

    async def _think(self, match_id: int) -> None:
        try:
            await self._take_turns(match_id)
        except StorageError as error:
            log.warning("the computer's turn in match %d must wait: %s", match_id, error)
        except Exception:
            await self._set_aside(match_id)
        finally:
            del self._thinking[match_id]

    async def _take_turns(self, match_id: int) -> None:
        club = self._club
        table = await club.load(match_id)
        while table.awaits_computer:
            try:
                event = await self._computer.decide(table.match, COMPUTER_SEAT, Level(table.row.level))
            except ComputerFailed as failure:
                log.error("the computer failed in match %d: %s", match_id, failure)
                await club.change(match_id, None, self._wait_for_retry)
                break
            table = await club.change(match_id, None, partial(self._apply, table.match, event))
        club.on_change(match_id)

    def _apply(self, pondered: Match, event: Event | None, table: Table) -> Table:
        # The player may have conceded or made an offer while the computer thought.
        if table.match != pondered or not table.is_live:
            return table
        return table.after(event or Rolled(COMPUTER_SEAT, table.next_roll(self._club.dice))).changed(due=None)

    def _wait_for_retry(self, table: Table) -> Table:
        return table.changed(due=Due.RETRY, due_at=self._club.clock.running() + _RETRY_SECONDS)

    async def _set_aside(self, match_id: int) -> None:
        """One match that cannot be handled must not hold up the others."""
        log.exception("match %d is set aside for an hour", match_id)
        async with self._club.db.statement() as session:
            await matches.postpone(session, match_id, self._club.clock.running() + HOUR)


async def retry_computer(club: Club, actor: Actor, match_id: int) -> Table:
    """Ask the computer again now, after it failed."""

    def act(table: Table, seat: int) -> Table:
        if table.row.due != Due.RETRY:
            raise Refusal("The computer is no longer stuck.")
        return table.changed(due=None)

    return await at_turn(club, actor, match_id, None, act)
