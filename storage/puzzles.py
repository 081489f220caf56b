"""Each player's puzzles, the reviews from which more are to come, and groups' daily puzzles."""

from typing import NamedTuple

from .database import Session, Table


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
    drill: str | None = None
    """The kind of position, if it was last asked in a drill."""


class Shown(NamedTuple):
    """The puzzle that a player last had before them in a chat."""

    player: str
    chat: str
    puzzle_id: int | None
    """None for a group's, and once it is answered."""
    shown_at: float
    link: str | None = None
    """That of a group's question or daily puzzle, until it is answered."""


_PUZZLES = Table("puzzles", PuzzleRow)
_SHOWN = Table("puzzles_shown", Shown)
add = _PUZZLES.add
get = _PUZZLES.get
change = _PUZZLES.change


async def at(db: Session, player: str, setting: str) -> PuzzleRow | None:
    return await _PUZZLES.first(db, "WHERE player = ? AND setting = ?", player, setting)


async def first_due(db: Session, player: str, variant: str | None, now: float) -> PuzzleRow | None:
    """Return the puzzle to ask next, of one game or any: own blunders first, and then the longest due."""
    return await _PUZZLES.first(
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
    return await _PUZZLES.all(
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


class DailyRow(NamedTuple):
    """A group's daily puzzle."""

    id: int
    code: str
    """What its buttons and links carry. It cannot be guessed, so only the group's members answer."""
    chat: str
    topic: str
    community: str
    language: str | None
    variant: str
    number: int
    """Its place in the stock, round and round."""
    setting: str
    closes_at: float
    """On the wall's clock."""
    goes_on: bool = True
    """Whether another is to follow it."""
    quiet_days: int = 0
    """How many in a row before it had no answer."""
    solution: str | None = None
    """Once it has closed: JSON of the best play and the second best."""


class DailyAnswer(NamedTuple):
    daily_id: int
    player: str
    answer: str
    answered_at: float
    loss: float | None = None
    """Once it has been judged."""


_DAILIES = Table("dailies", DailyRow)
_ANSWERS = Table("daily_answers", DailyAnswer)
add_daily = _DAILIES.add
get_daily = _DAILIES.get
change_daily = _DAILIES.change


async def daily_with_code(db: Session, code: str) -> DailyRow | None:
    return next(iter(await _DAILIES.keyed(db, "code", code)), None)


async def latest_daily_in(db: Session, chat: str) -> DailyRow | None:
    return await _DAILIES.first(db, "WHERE chat = ? ORDER BY id DESC", chat)


async def remove_dailies_before(db: Session, daily: DailyRow) -> None:
    await db.run("DELETE FROM dailies WHERE chat = ? AND id < ?", daily.chat, daily.id)


async def put_daily_answer(db: Session, answer: DailyAnswer) -> None:
    await _ANSWERS.put(db, answer, key="daily_id, player")


async def daily_answers(db: Session, daily_id: int) -> list[DailyAnswer]:
    return await _ANSWERS.all(db, "WHERE daily_id = ? ORDER BY answered_at, player", daily_id)


async def named_answers(db: Session, daily_id: int) -> list[tuple[str, str, float]]:
    """Each judged answer's player's name, play and loss, the earliest first."""
    found = await db.fetch(
        "SELECT name, answer, loss FROM daily_answers JOIN players ON players.id = player"
        " WHERE daily_id = ? AND loss IS NOT NULL ORDER BY answered_at, player",
        daily_id,
    )
    return [(name, answer, loss) for name, answer, loss in found]
