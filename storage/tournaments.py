"""Tournaments, their drafts and entrants, and the matches that they have started."""

from collections.abc import Sequence
from typing import NamedTuple

from .accounts import Profile
from .database import Session, Table

_PROFILES = Table("players", Profile)


class TournamentRow(NamedTuple):
    id: int
    version: int
    name: str
    chat: str
    topic: str
    community: str
    language: str | None
    director: str | None
    variant: str
    length: int
    pace: str
    friendly: bool
    place: str
    schedule: str | None
    """JSON, for a timed start."""
    state: str
    """Versioned JSON: the entrants by number, the pairings and their results."""
    acts: int
    champion: int | None
    created_at: float
    ended_at: float | None


class TournamentMatch(NamedTuple):
    id: int
    """The match's."""
    tournament_id: int
    pairing: int
    deadline: float
    watch: str
    """What has been waited for `since` then, and is looked at again at `due_at`."""
    since: float
    due_at: float
    used0: float = 0
    used1: float = 0
    """Seconds for which the match had waited for each seat by `used_until`, without downtime."""
    used_until: float | None = None


class Title(NamedTuple):
    name: str
    at: float


_TOURNAMENTS = Table("tournaments", TournamentRow)
_MATCHES = Table("tournament_matches", TournamentMatch)
add = _TOURNAMENTS.add
get = _TOURNAMENTS.get
get_match = _MATCHES.get
put_match = _MATCHES.put


async def change(db: Session, old: TournamentRow, new: TournamentRow) -> bool:
    """Store a change. False, with nothing written, if the tournament is no longer at the version of `old`."""
    return await _TOURNAMENTS.change(db, old, new, "version")


async def set_watch(db: Session, row: TournamentMatch) -> None:
    """Write a match's deadline and what it waits for. A move may be writing its time used meanwhile."""
    sql = "UPDATE tournament_matches SET deadline = ?, watch = ?, since = ?, due_at = ? WHERE id = ?"
    await db.run(sql, row.deadline, row.watch, row.since, row.due_at, row.id)


async def set_time_used(db: Session, match_id: int, used: Sequence[float], until: float) -> None:
    sql = "UPDATE tournament_matches SET used0 = ?, used1 = ?, used_until = ? WHERE id = ?"
    await db.run(sql, *used, until, match_id)


async def open_in(db: Session, community: str) -> list[TournamentRow]:
    return await _TOURNAMENTS.all(db, "WHERE community = ? AND ended_at IS NULL ORDER BY id", community)


async def won_in(db: Session, community: str, count: int) -> list[TournamentRow]:
    """Return a community's tournaments that have a champion, the latest first."""
    clause = "WHERE community = ? AND ended_at IS NOT NULL AND champion IS NOT NULL ORDER BY ended_at DESC LIMIT ?"
    return await _TOURNAMENTS.all(db, clause, community, count)


async def of_format(db: Session, community: str, format: str, count: int) -> list[TournamentRow]:
    """Return a community's tournaments of one format: the open ones, and then the latest to end."""
    clause = "WHERE community = ? AND state LIKE ? ORDER BY ended_at IS NOT NULL, ended_at DESC, id DESC LIMIT ?"
    return await _TOURNAMENTS.all(db, clause, community, f'%"format":"{format}"%', count)


async def won_with(db: Session, player: str, count: int) -> list[TournamentRow]:
    """Return the player's tournaments that have a champion, the latest first."""
    clause = "JOIN entrants ON tournament_id = id WHERE player = ? AND champion IS NOT NULL"
    return await _TOURNAMENTS.all(db, f"{clause} ORDER BY ended_at DESC, id DESC LIMIT ?", player, count)


async def open_of(db: Session, player: str) -> list[TournamentRow]:
    """Return the open tournaments that the player has ever joined."""
    clause = "JOIN entrants ON tournament_id = id WHERE player = ? AND ended_at IS NULL ORDER BY id"
    return await _TOURNAMENTS.all(db, clause, player)


async def directed_by(db: Session, player: str) -> list[TournamentRow]:
    """Return the open tournaments that the player directs."""
    return await _TOURNAMENTS.all(db, "WHERE director = ? AND ended_at IS NULL", player)


async def titles(db: Session, player: str, community: str | None) -> list[Title]:
    """Return the tournaments that a player has won, in one community or in all, the latest first."""
    found = await db.fetch(
        "SELECT name, ended_at FROM entrants JOIN tournaments ON id = tournament_id"
        " WHERE player = ? AND champion = number AND community = coalesce(?, community)"
        " ORDER BY ended_at DESC, id DESC",
        player,
        community,
    )
    return [Title(*row) for row in found]


async def players(db: Session, tournament_id: int) -> tuple[str | None, ...]:
    """Return each entrant's player id, or None for one who has been forgotten."""
    found = await db.look_up("SELECT player FROM entrants WHERE tournament_id = ? ORDER BY number", tournament_id)
    return tuple(player for (player,) in found)


async def profiles(db: Session, tournament_id: int) -> dict[str, Profile]:
    found = await _PROFILES.all(db, "JOIN entrants ON player = players.id WHERE tournament_id = ?", tournament_id)
    return {profile.id: profile for profile in found}


async def ratings(db: Session, tournament_id: int, community: str, variant: str) -> dict[int, float]:
    """Return the community rating of each entrant who has one."""
    found = await db.fetch(
        "SELECT number, score FROM entrants JOIN standings ON standings.player = entrants.player"
        " WHERE tournament_id = ? AND community = ? AND variant = ? AND level = '' AND period = ''",
        *(tournament_id, community, variant),
    )
    return dict(map(tuple, found))


async def add_entrant(db: Session, tournament_id: int, number: int, player: str | None) -> None:
    await db.run("INSERT INTO entrants VALUES (?, ?, ?)", tournament_id, number, player)


async def still_live(db: Session, match_ids: Sequence[int]) -> dict[int, str]:
    """Those of these matches that have not ended, each with its chat."""
    sql = f"SELECT id, chat FROM matches WHERE id IN ({', '.join('?' * len(match_ids))}) AND ended_at IS NULL"
    return dict(map(tuple, await db.fetch(sql, *match_ids))) if match_ids else {}


async def matches_with_work(db: Session, tournament_id: int, kind: str) -> int:
    sql = "SELECT count(*) FROM work JOIN tournament_matches ON id = subject WHERE kind = ? AND tournament_id = ?"
    return int((await db.look_up(sql, kind, tournament_id))[0][0])


async def matches_with_views(db: Session, tournament_id: int) -> list[int]:
    sql = (
        "SELECT DISTINCT views.match_id FROM tournament_matches JOIN views ON views.match_id = tournament_matches.id"
        " WHERE tournament_id = ? AND NOT stalled"
    )
    return [match_id for (match_id,) in await db.fetch(sql, tournament_id)]


async def reported_matches(db: Session, tournament_id: int) -> frozenset[int]:
    sql = "SELECT id FROM tournament_matches JOIN matches USING (id) WHERE tournament_id = ? AND reported"
    return frozenset(match_id for (match_id,) in await db.fetch(sql, tournament_id))


async def attempts(db: Session, tournament_id: int, pairing: int) -> list[int]:
    """Return the ids of the matches that a pairing has had."""
    sql = "SELECT id FROM tournament_matches WHERE tournament_id = ? AND pairing = ?"
    return [match_id for (match_id,) in await db.look_up(sql, tournament_id, pairing)]


async def erase(db: Session, player: str) -> None:
    await db.run("UPDATE entrants SET player = NULL WHERE player = ?", player)
    await db.run("UPDATE tournaments SET director = NULL, version = version + 1 WHERE director = ?", player)


async def move(db: Session, old: str, new: str) -> None:
    await db.run(
        "UPDATE tournaments SET chat = ?, community = ?, version = version + 1 WHERE community = ?", new, new, old
    )


class DraftRow(NamedTuple):
    """A tournament that waits for its director to post it."""

    id: int
    version: int
    director: str
    community: str
    options: str
    """JSON."""
    unused: str
    tournament_id: int | None
    acts: int
    changed_at: float


_DRAFTS = Table("tournament_drafts", DraftRow)
add_draft = _DRAFTS.add
get_draft = _DRAFTS.get
put_draft = _DRAFTS.put


async def latest_draft(db: Session, director: str, community: str, since: float) -> DraftRow | None:
    clause = "WHERE director = ? AND community = ? AND changed_at > ? ORDER BY changed_at DESC, id DESC"
    return await _DRAFTS.first(db, clause, director, community, since)


async def remove_draft(db: Session, draft_id: int) -> None:
    await db.run("DELETE FROM tournament_drafts WHERE id = ?", draft_id)


async def keep_newest_drafts(db: Session, director: str, count: int) -> None:
    newest = "SELECT id FROM tournament_drafts WHERE director = ? ORDER BY id DESC LIMIT ?"
    await db.run(
        f"DELETE FROM tournament_drafts WHERE director = ? AND id NOT IN ({newest})", director, director, count
    )


async def drop_stale_drafts(db: Session, before: float) -> None:
    await db.run("DELETE FROM tournament_drafts WHERE changed_at < ?", before)
