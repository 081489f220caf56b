"""Matches with their histories, and the messages that show them."""

from collections.abc import Sequence
from typing import NamedTuple

from .database import Session, Table

_FINISHED = "(status = 'finished' OR rolls > 0) AND ended_at IS NOT NULL AND remark != 'over-the-board'"
"""A stopped match counts too: it has its moves, and may have settled a pairing or rated a session's games.

One that gave way to a reported result is listed as that result alone.
"""
_LATEST_FIRST = "ORDER BY ended_at DESC, id DESC"


class MatchRow(NamedTuple):
    """A match as the table has it. The match feature reads it into typed parts, and changes only those."""

    id: int
    status: str
    origin: str
    place: str
    pace: str
    chat: str
    """Where it began."""
    topic: str
    community: str
    seed: str
    state: str
    """Versioned JSON: the position, dice, cube, score and provisional steps."""
    created_at: float
    version: int = 1
    """Rises with every change."""
    public_version: int = 1
    """The last version that changed more than the mover's provisional steps."""
    level: str = ""
    """The computer's, which sits in seat 1. Empty between people."""
    language: str | None = None
    """For its board in a group that has not chosen one."""
    player0: str | None = None
    player1: str | None = None
    name0: str = ""
    name1: str = ""
    touched0: float = 0
    touched1: float = 0
    invited: str | None = None
    """Who alone may accept: a player's id, or a lower-case @username."""
    code: str | None = None
    dice_words: str = "{}"
    """JSON: the players' words for the dice, by player while waiting and by seat afterwards."""
    rolls: int = 0
    events: int = 0
    moved: int = 0
    """Bit n is set once seat n has played a turn."""
    hinted: bool = False
    remark: str = ""
    """Why it was cancelled, or went unrated."""
    due: str | None = None
    """What the bot itself must do next, at `due_at`."""
    due_at: float | None = None
    ended_at: float | None = None
    due_since: float = 0
    due_version: int = 0
    steps_version: int = 1
    friendly: bool = False
    clock: str | None = None
    """JSON."""
    rolling: int = 0
    """Bit n is set if seat n's dice roll themselves, and bit n + 2 if it has asked to stop before its next roll."""
    series0: int = 0
    series1: int = 0
    lesson: str | None = None
    """JSON, in a guided game."""
    rated_at_deadline: bool = False
    taken_back: bool = False
    untimed: bool = False
    reported: bool = False
    overruled: str | None = None
    """How its result was taken back."""
    awarded_to: int | None = None
    """A seat."""
    overruled_by: str | None = None
    overruled_by_name: str = ""
    start: str | None = None
    """JSON, in a match from a set position."""


_MATCHES = Table("matches", MatchRow)
add = _MATCHES.add
get = _MATCHES.get


async def change(db: Session, old: MatchRow, new: MatchRow) -> bool:
    """Store a change. False, with nothing written, if the match is no longer at the version of `old`."""
    return await _MATCHES.change(db, old, new, "version")


async def with_code(db: Session, code: str) -> MatchRow | None:
    return await _MATCHES.first(db, "WHERE code = ?", code)


async def open_of(db: Session, player: str) -> list[MatchRow]:
    """A player's waiting and live matches."""
    return await _MATCHES.all(
        db,
        "WHERE id IN (SELECT id FROM matches WHERE player0 = ? AND ended_at IS NULL"
        " UNION ALL SELECT id FROM matches WHERE player1 = ? AND ended_at IS NULL)",
        player,
        player,
    )


async def open_in(db: Session, chat: str, topic: str, limit: int) -> list[MatchRow]:
    return await _MATCHES.all(db, "WHERE chat = ? AND ended_at IS NULL AND topic = ? LIMIT ?", chat, topic, limit)


async def waiting(db: Session) -> list[MatchRow]:
    return await _MATCHES.all(db, "WHERE ended_at IS NULL AND status = 'waiting'")


async def inviting(db: Session, invited: str) -> list[MatchRow]:
    return await _MATCHES.all(db, "WHERE invited = ?", invited)


async def open_or_inviting(db: Session, player: str, username: str | None) -> list[MatchRow]:
    """A player's waiting and live matches, and those that invite them by id or by username."""
    return [*await open_of(db, player), *await inviting(db, player), *await inviting(db, f"@{username or ''}")]


async def last_finished(db: Session, player: str, community: str | None = None) -> MatchRow | None:
    """A player's latest match that was begun and is over, in one community or in any."""
    clause = "= ? AND ended_at IS NOT NULL AND (rolls > 0 OR start IS NOT NULL) AND community = coalesce(?, community)"
    clause += f" AND remark != 'over-the-board' {_LATEST_FIRST}"
    found = [await _MATCHES.first(db, f"WHERE player{seat} {clause}", player, community) for seat in (0, 1)]
    return max(filter(None, found), key=lambda row: (row.ended_at or 0, row.id), default=None)


async def queued(db: Session, limit: int, pace: str | None = None) -> list[MatchRow]:
    """Return the matches that wait in the queue, at one pace or at any, the longest waiting first."""
    clause = "WHERE origin = 'queue' AND status = 'waiting' AND pace = coalesce(?, pace) ORDER BY id LIMIT ?"
    return await _MATCHES.all(db, clause, pace, limit)


async def ended_since(db: Session, player: str, since: float, seat: int = 0) -> list[MatchRow]:
    """Return the ended matches in which the player had this seat, the latest first. Whoever began one has seat 0."""
    return await _MATCHES.all(db, f"WHERE player{seat} = ? AND ended_at > ? ORDER BY ended_at DESC", player, since)


async def drop_never_begun(db: Session, before: float, limit: int) -> int:
    return await db.run(
        "DELETE FROM matches WHERE id IN"
        " (SELECT id FROM matches WHERE status = 'cancelled' AND rolls = 0 AND ended_at < ? LIMIT ?)",
        before,
        limit,
    )


async def drop_ownerless(db: Session) -> None:
    """Delete forgotten players' games against the computer, once no message has to show that they ended."""
    await db.run(
        "DELETE FROM matches WHERE player0 IS NULL AND level != ''"
        " AND NOT EXISTS (SELECT 1 FROM views WHERE match_id = matches.id)"
    )


async def add_events(db: Session, match_id: int, first: int, events: Sequence[str]) -> None:
    await db.run_many("INSERT INTO events VALUES (?, ?, ?)", [(match_id, *pair) for pair in enumerate(events, first)])


async def events(db: Session, match_id: int) -> list[str]:
    return [
        event for (event,) in await db.fetch("SELECT event FROM events WHERE match_id = ? ORDER BY number", match_id)
    ]


async def events_between(db: Session, match_id: int, first: int, end: int) -> list[str]:
    sql = "SELECT event FROM events WHERE match_id = ? AND number >= ? AND number < ? ORDER BY number"
    return [event for (event,) in await db.look_up(sql, match_id, first, end)]


async def add_game(db: Session, match_id: int, number: int, state: str) -> None:
    await db.run("INSERT INTO games VALUES (?, ?, ?)", match_id, number, state)


async def games(db: Session, match_id: int) -> list[str]:
    """The last states of all the games before the current one."""
    return [
        state for (state,) in await db.fetch("SELECT state FROM games WHERE match_id = ? ORDER BY number", match_id)
    ]


async def live_in(db: Session, community: str, other_than: str, skip: int, count: int) -> list[MatchRow]:
    """Return a page of a community's live matches, leaving out one player's."""
    # In the index's order. By the id alone, PostgreSQL would walk through all the finished matches to reach them.
    clause = (
        "WHERE community = ? AND ended_at IS NULL AND status = 'live'"
        " AND ? NOT IN (coalesce(player0, ''), coalesce(player1, '')) ORDER BY ended_at, id LIMIT ? OFFSET ?"
    )
    return await _MATCHES.all(db, clause, community, other_than, count, skip)


async def finished_in(db: Session, community: str, skip: int, count: int) -> list[MatchRow]:
    """Return a page of a community's finished matches between people, the latest first."""
    clause = f"WHERE community = ? AND {_FINISHED} AND level = '' {_LATEST_FIRST} LIMIT ? OFFSET ?"
    return await _MATCHES.all(db, clause, community, count, skip)


async def finished_of(db: Session, player: str, community: str | None, skip: int, count: int) -> list[MatchRow]:
    """Return a page of a player's finished matches, in one community or in any, the latest first."""
    latest = " UNION ALL ".join(
        f"SELECT id FROM (SELECT id FROM matches WHERE player{seat} = ? AND {_FINISHED}"
        f" AND community = coalesce(?, community) {_LATEST_FIRST} LIMIT ?) AS seat{seat}"
        for seat in (0, 1)
    )
    clause = f"WHERE id IN ({latest}) {_LATEST_FIRST} LIMIT ? OFFSET ?"
    return await _MATCHES.all(db, clause, *(player, community, skip + count) * 2, count, skip)


class ViewRow(NamedTuple):
    """One message that shows one game. It is deleted once the match's last state has been delivered.

    A card's is stalled instead, so that a rematch can find the message.
    """

    id: int
    match_id: int
    chat: str
    topic: str
    community: str
    seat: int | None
    """Whose own view it is. None for a message that both players share."""
    game_number: int = 1
    message: str | None = None
    """None until it is posted."""
    shown: int = 0
    """The version of the match that the message shows."""
    stale_message: str | None = None
    """An earlier copy, to retire once the new one is up."""
    alert: int | None = None
    """The seat that the next post mentions."""
    parked: bool = False
    """The players have moved to private chats; only the result comes back here."""
    stalled: bool = False
    """The chat refuses the bot, so nothing is sent until someone there acts."""


_VIEWS = Table("views", ViewRow)
add_view = _VIEWS.add
change_view = _VIEWS.change
get_view = _VIEWS.get


async def views_of(db: Session, match_id: int) -> list[ViewRow]:
    return await _VIEWS.keyed(db, "match_id", match_id)


async def views_in(db: Session, chat: str) -> list[ViewRow]:
    return await _VIEWS.all(db, "WHERE chat = ?", chat)


async def posted_views(db: Session) -> list[ViewRow]:
    return await _VIEWS.all(db, "WHERE message IS NOT NULL AND NOT parked AND NOT stalled")


async def forget_shown(db: Session) -> list[ViewRow]:
    """Put every posted view behind its match, and return those that can be drawn.

    A board's version becomes -1, because 0 would say that it has never got through.
    """
    await db.run("UPDATE views SET shown = CASE WHEN parked THEN 0 ELSE -1 END WHERE message IS NOT NULL")
    return await _VIEWS.all(db, "WHERE message IS NOT NULL AND NOT stalled")


async def repost_view(db: Session, view_id: int, alert: int | None = None) -> None:
    """Have the view posted again at the bottom of its chat, and its present message retired."""
    await db.run(
        "UPDATE views SET stale_message = coalesce(message, stale_message), message = NULL, alert = ? WHERE id = ?",
        alert,
        view_id,
    )


async def stall_views(db: Session, chat: str) -> None:
    await db.run("UPDATE views SET stalled = TRUE WHERE chat = ?", chat)


async def remove_view(db: Session, view_id: int) -> None:
    await db.run("DELETE FROM views WHERE id = ?", view_id)


async def drop_stalled_views(db: Session, ended_before: float) -> None:
    """Delete the views whose chats never let the bot show how their matches ended."""
    await db.run(
        "DELETE FROM views WHERE stalled"
        " AND EXISTS (SELECT 1 FROM matches WHERE matches.id = match_id AND ended_at < ?)",
        ended_before,
    )
