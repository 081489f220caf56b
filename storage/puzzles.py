"""Each player's puzzles, and the reviews from which more are to come."""

from typing import NamedTuple

from .database import Session
from .tables import Table


class PuzzleRow(NamedTuple):
    id: int
    player: str
    variant: str
    setting: str
    """The position with its dice, cube and score, as the bot prints it."""
    blunder: str | None = None
    """What was done there in a match. None for one from the stock."""
    due_at: float | None = None
    """None once it is learnt."""
    answers: int = 0
    streak: int = 0
    """Right answers in a row."""
    answered_at: float = 0.0
    is_own: bool | None = None
    """Whether the blunder is the player's own. None where that is not known."""
    last_answer: str | None = None
    """None if the player asked to be shown."""


class Shown(NamedTuple):
    """The puzzle that a player last had before them in a chat."""

    player: str
    chat: str
    puzzle_id: int | None
    """None for a daily puzzle, and once it is answered."""
    shown_at: float


_TABLE = Table("puzzles", PuzzleRow)
_SHOWN = Table("puzzles_shown", Shown)
add = _TABLE.add
get = _TABLE.get
change = _TABLE.change


async def at(db: Session, player: str, setting: str) -> PuzzleRow | None:
    return await _TABLE.first(db, "WHERE player = ? AND setting = ?", player, setting)


async def first_due(db: Session, player: str, variant: str | None, now: float) -> PuzzleRow | None:
    """Return the puzzle to ask next, of one game or any: own blunders first, and then the longest due."""
    return await _TABLE.first(
        db,
        "WHERE player = ? AND variant = coalesce(?, variant) AND due_at <= ? AND (blunder IS NOT NULL OR answers > 0)"
        " ORDER BY blunder IS NULL, due_at, id",
        *(player, variant, now),
    )


async def last_shown(db: Session, player: str, chat: str) -> Shown | None:
    return await _SHOWN.first(db, "WHERE player = ? AND chat = ?", player, chat)


async def last_unanswered(db: Session, player: str) -> PuzzleRow | None:
    """Return the unanswered puzzle that the player was shown last, in any chat."""
    shown = await _SHOWN.first(db, "WHERE player = ? AND puzzle_id IS NOT NULL ORDER BY shown_at DESC", player)
    return await get(db, shown.puzzle_id) if shown and shown.puzzle_id else None


async def put_shown(db: Session, shown: Shown) -> None:
    await _SHOWN.put(db, shown, key="player, chat")


async def mark_answered(db: Session, puzzle: PuzzleRow, now: float) -> None:
    sql = "UPDATE puzzles_shown SET puzzle_id = NULL, shown_at = ? WHERE player = ? AND puzzle_id = ?"
    await db.run(sql, now, puzzle.player, puzzle.id)


async def move(db: Session, old: str, new: str) -> None:
    """Follow a group to its new id. What a player was shown under the new id is later, and stays."""
    await db.run(
        "DELETE FROM puzzles_shown WHERE chat = ? AND player IN (SELECT player FROM puzzles_shown WHERE chat = ?)",
        old,
        new,
    )
    await db.run("UPDATE puzzles_shown SET chat = ? WHERE chat = ?", new, old)


async def count_unlearnt(db: Session, player: str) -> int:
    return int((await db.fetch("SELECT count(due_at) FROM puzzles WHERE player = ?", player))[0][0])


async def from_stock(db: Session, player: str, variant: str) -> list[PuzzleRow]:
    """Return a player's puzzles from the stock, the longest unseen first."""
    return await _TABLE.all(
        db, "WHERE player = ? AND variant = ? AND blunder IS NULL ORDER BY answered_at, id", player, variant
    )


async def add_source(db: Session, player: str, review_id: int) -> None:
    await db.run("INSERT INTO puzzle_sources VALUES (?, ?) ON CONFLICT DO NOTHING", player, review_id)


async def sources(db: Session, player: str, limit: int) -> list[int]:
    """Return the ids of the reviews that have yet to give their puzzles, the latest first."""
    sql = "SELECT review_id FROM puzzle_sources WHERE player = ? ORDER BY review_id DESC LIMIT ?"
    return [review_id for (review_id,) in await db.fetch(sql, player, limit)]


async def remove_source(db: Session, player: str, review_id: int) -> None:
    await db.run("DELETE FROM puzzle_sources WHERE player = ? AND review_id = ?", player, review_id)
