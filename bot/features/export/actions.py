"""Reading what is to be exported, and having a child process write it."""

from collections.abc import Callable, Iterator
from typing import NamedTuple

from bot.core import sharing
from bot.core.child_jobs import ChildJobs
from bot.core.store import Store
from bot.core.tasks import in_thread
from bot.engine import Match, Refusal
from bot.features.club.actions import club_of
from bot.features.match.model.rows import readable
from bot.features.match.model.stored import StoredMatch
from bot.features.match.screens.phrases import seat_names
from bot.features.tournament.actions.queries import overview_of
from bot.features.tournament.model.stored import StoredTournament
from bot.i18n.language import Language
from storage import Session, accounts, exports, matches
from storage.matches import MatchRow

from . import archive, tables
from .spreadsheet import Row

MOST_ROWS = 5000
"""In one file of a club's ratings or results."""


class Part(NamedTuple):
    """One file of a table, and whether another follows it."""

    data: bytes
    has_more: bool = False


class Exporter(NamedTuple):
    """Makes the files that one player asks for, in their language."""

    store: Store
    jobs: ChildJobs
    player: str
    t: Language

    async def standings(self, stored: StoredTournament) -> bytes:
        return await self._csv(tables.tournament_standings, await overview_of(self.store, stored))

    async def pairings(self, stored: StoredTournament) -> bytes:
        rows = await exports.matches_of_tournament(self.store.reader, stored.id)
        zone = (await club_of(self.store, stored.chat.community_key)).time_zone
        paired = await exports.pairings_by_match(self.store.reader, stored.id)
        return await self._csv(tables.tournament_results, await overview_of(self.store, stored), rows, paired, zone)

    async def ratings(self, community: str, part: int) -> Part:
        lines = await exports.standings_in(self.store.reader, community, part * MOST_ROWS, MOST_ROWS + 1)
        if not lines:
            raise nothing_to_export()
        season = (await club_of(self.store, community)).season
        return Part(await self._csv(tables.club_ratings, lines[:MOST_ROWS], season), len(lines) > MOST_ROWS)

    async def results(self, community: str, part: int) -> Part:
        db = self.store.reader
        rows = await matches.finished_in(db, community, part * MOST_ROWS, MOST_ROWS + 1)
        if not rows:
            raise nothing_to_export()
        rows = await _with_present_names(db, rows)
        changes = await exports.rating_changes(db, community, rows[-1].ended_at or 0, rows[0].ended_at or 0)
        zone = (await club_of(self.store, community)).time_zone
        return Part(await self._csv(tables.club_results, rows[:MOST_ROWS], changes, zone), len(rows) > MOST_ROWS)

    async def archive_parts(self, stored: StoredTournament) -> list[list[StoredMatch]]:
        """The pairings' ended matches that have moves, by archive. Only a very large event needs more than one."""
        paired = {each.match_id for each in stored.tournament.pairings}
        rows = await exports.matches_of_tournament(self.store.reader, stored.id)
        played = await in_thread(readable, [row for row in rows if row.id in paired and row.ended_at and row.rolls])
        if not played:
            raise Refusal("No match that counts in this tournament has been played here yet.")
        return list(archive.in_groups(played, archive.EVENTS_AN_ARCHIVE))

    async def zip_of(self, stored: StoredTournament, played: list[StoredMatch]) -> bytes:
        entrants = stored.tournament.entrants
        divisions = {
            each.match_id: entrants[one].division for each in stored.tournament.pairings for one in each.present
        }
        files: dict[str, str] = {}
        for batch in archive.in_groups(played, archive.EVENTS_A_BATCH):
            entries = [await self._entry(each, divisions[each.id]) for each in batch]
            async with sharing.job_slot(self.store, self.player):
                # Queued by community, so that however many of its members ask, they take one process.
                files |= await self.jobs.run(stored.chat.community_key, archive.write_files, entries)
        return await in_thread(archive.pack, files)

    async def _entry(self, stored: StoredMatch, division: int) -> archive.Entry:
        folder, match = f"division-{division}/" if division else "", stored.match
        start = Match.new(match.variant, match.length, money=match.money)
        events = await matches.events(self.store.reader, stored.id)
        return archive.Entry(f"{folder}nardbot-{stored.id}", seat_names(stored, self.t), start, events)

    async def _csv(self, table: Callable[..., Iterator[Row]], *arguments: object) -> bytes:
        async with sharing.job_slot(self.store, self.player):
            return await self.jobs.run(self.player, tables.csv_of, table, self.t, *arguments)


async def _with_present_names(db: Session, rows: list[MatchRow]) -> list[MatchRow]:
    """The matches, with each player called as they are now and not as they were then."""
    players = {player for row in rows for player in (row.player0, row.player1) if player}
    names: dict[str | None, str] = {each.id: each.name for each in (await accounts.get_many(db, [*players])).values()}
    return [
        row._replace(name0=names.get(row.player0, row.name0), name1=names.get(row.player1, row.name1)) for row in rows
    ]


def nothing_to_export() -> Refusal:
    return Refusal("There is nothing to export yet.")
