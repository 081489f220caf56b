"""The club holds what every action needs, and is the one place where a match is stored."""

import json
import logging
from collections.abc import AsyncIterator, Awaitable, Callable, Iterable
from contextlib import asynccontextmanager
from dataclasses import dataclass, replace

from bot.engine import Match, Record, Refusal
from bot.engine.codec import dump_event, load_event
from storage import Database, Session, matches, upkeep, views
from storage.matches import MatchRow
from storage.players import PlayerRow

from . import fair_dice, ratings
from .clock import Clock
from .pace import scheduled
from .people import Chat
from .table import Damaged, DiceSource, Status, Table

log = logging.getLogger(__name__)


@dataclass(frozen=True, slots=True)
class Actor:
    """A player acting in a chat. `event` is the platform's id of what they did."""

    profile: PlayerRow
    chat: Chat
    event: str

    @property
    def id(self) -> str:
        return self.profile.id


class Repeated(Exception):
    """The platform has delivered an event that was already acted on."""


class Conflict(Exception):
    """The match changed between loading and storing."""


@dataclass
class Club:
    db: Database
    clock: Clock
    dice: DiceSource = fair_dice.roll
    on_change: Callable[[int], None] = lambda match_id: None
    """Told of a match that changed without its own player's tap: by the computer, a deadline, or another match."""

    async def load(self, match_id: int, session: Session | None = None) -> Table:
        row = await matches.get(session or self.db.reader, match_id)
        if row is None:
            raise Refusal("That match no longer exists.")
        return Table.read(row)

    async def open_tables(self, player: str) -> list[Table]:
        """A player's waiting and live matches, the last touched first."""
        tables = readable(await matches.open_of(self.db.reader, player))
        return sorted(tables, key=lambda table: (table.touched_by(player), table.id), reverse=True)

    async def record(self, table: Table, names: tuple[str, str]) -> Record:
        events = tuple(load_event(json.loads(event)) for event in await matches.events(self.db.reader, table.id))
        return Record(names, Match.new(table.match.variant, table.match.length), events)

    @asynccontextmanager
    async def transaction(self, actor: Actor | None) -> AsyncIterator[Session]:
        """A transaction that holds the actor's event too, so that it counts once."""
        async with self.db.transaction() as session:
            if actor and not await upkeep.first_sight(session, actor.event, self.clock.now()):
                raise Repeated
            yield session

    async def change(
        self,
        match_id: int,
        actor: Actor | None,
        act: Callable[[Table], Table],
        also: Callable[[Session, Table], Awaitable[None]] | None = None,
    ) -> Table:
        """Load a match, act on it and store it, with `also` in the same transaction.

        On a conflict it starts again from the newer state, which is how the second of two simultaneous taps is refused.
        """
        while True:
            old = await self.load(match_id)
            new = act(old)
            if new is old:
                return old
            try:
                async with self.transaction(actor) as session:
                    new = await self.store(session, old, new, actor)
                    if also:
                        await also(session, new)
            except Conflict:
                continue
            return new

    async def store(self, session: Session, old: Table, new: Table, actor: Actor | None = None) -> Table:
        """Write the step from `old` to `new`, with all that follows by itself: rolls, forced plays and ratings."""
        now, version = self.clock.now(), old.row.version + 1
        new = new.advanced(self.dice)
        finishes = new.is_live and new.match.is_over
        if finishes:
            remark = await ratings.why_unrated(session, new, now)
            new = new.changed(status=Status.FINISHED, ended_at=now, remark=remark or "")
        if new.new_events or new.row != old.row or not new.is_live:
            new = new.changed(public_version=version)
        if actor and actor.id in new.players:
            new = new.changed(**{f"touched{new.seat_of(actor.id)}": now})
        new = scheduled(old, new, self.clock.running())
        new = new.changed(version=version, state=new.board.dumps(), events=old.row.events + len(new.new_events))
        if not await matches.change(session, old.row, new.row):
            raise Conflict
        if new.new_events:
            events = [json.dumps(dump_event(event), separators=(",", ":")) for event in new.new_events]
            await matches.add_events(session, new.id, old.row.events, events)
        for board in new.ended_games:
            await matches.add_game(session, new.id, board.match.number, board.dumps())
        if finishes and not new.row.remark:
            await ratings.rate(session, new, now)
        if new.row.ended_at is not None:
            await _bring_result_back(session, new)
        return replace(new, new_events=(), ended_games=())


async def _bring_result_back(session: Session, table: Table) -> None:
    for view in await views.of_match(session, table.id):
        if view.parked:
            await views.change(session, view, view._replace(parked=False, game=table.match.number))
            await views.repost(session, view.id)


def readable(rows: Iterable[MatchRow]) -> list[Table]:
    """One damaged match must not keep a player from the others."""
    tables = []
    for row in rows:
        try:
            tables.append(Table.read(row))
        except Damaged:
            log.error("match %d cannot be read", row.id)
    return tables
