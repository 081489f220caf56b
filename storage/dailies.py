"""Groups' daily puzzles, and the answers to them."""

from typing import NamedTuple

from .database import Session
from .tables import Table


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


_TABLE = Table("dailies", DailyRow)
_ANSWERS = Table("daily_answers", DailyAnswer)
add = _TABLE.add
get = _TABLE.get
change = _TABLE.change


async def with_code(db: Session, code: str) -> DailyRow | None:
    return next(iter(await _TABLE.keyed(db, "code", code)), None)


async def latest_in(db: Session, chat: str) -> DailyRow | None:
    return await _TABLE.first(db, "WHERE chat = ? ORDER BY id DESC", chat)


async def remove_before(db: Session, daily: DailyRow) -> None:
    await db.run("DELETE FROM dailies WHERE chat = ? AND id < ?", daily.chat, daily.id)


async def put_answer(db: Session, answer: DailyAnswer) -> None:
    await _ANSWERS.put(db, answer, key="daily_id, player")


async def answers(db: Session, daily_id: int) -> list[DailyAnswer]:
    return await _ANSWERS.all(db, "WHERE daily_id = ? ORDER BY answered_at, player", daily_id)


async def named_answers(db: Session, daily_id: int) -> list[tuple[str, str, float]]:
    """Each judged answer's player's name, play and loss, the earliest first."""
    found = await db.fetch(
        "SELECT name, answer, loss FROM daily_answers JOIN players ON players.id = player"
        " WHERE daily_id = ? AND loss IS NOT NULL ORDER BY answered_at, player",
        daily_id,
    )
    return [(name, answer, loss) for name, answer, loss in found]
