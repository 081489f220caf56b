"""Positions that members have set to their groups, and the first answer of each who has tried one."""

from typing import NamedTuple

from .database import Session, Table


class QuestionRow(NamedTuple):
    id: int
    code: str
    """What its buttons and links carry. It cannot be guessed, so only the group's members answer."""
    community: str
    player: str | None
    """Who asked. None once they are forgotten."""
    setting: str
    """The position's code."""
    asked_at: float


class QuestionAnswer(NamedTuple):
    question_id: int
    player: str
    answer: str
    loss: float


_QUESTIONS = Table("questions", QuestionRow)
_ANSWERS = Table("question_answers", QuestionAnswer)
add = _QUESTIONS.add
get = _QUESTIONS.get


async def with_code(db: Session, code: str) -> QuestionRow | None:
    return next(iter(await _QUESTIONS.keyed(db, "code", code)), None)


async def since(db: Session, community: str, moment: float) -> list[QuestionRow]:
    return await _QUESTIONS.all(db, "WHERE community = ? AND asked_at > ?", community, moment)


async def keep_latest(db: Session, community: str, count: int) -> None:
    """Delete a community's older questions, with their answers."""
    await db.run(
        "DELETE FROM questions WHERE community = ?"
        " AND id NOT IN (SELECT id FROM questions WHERE community = ? ORDER BY id DESC LIMIT ?)",
        *(community, community, count),
    )


async def add_answer(db: Session, answer: QuestionAnswer) -> None:
    """Store an answer, unless its player has given one."""
    await db.run("INSERT INTO question_answers VALUES (?, ?, ?, ?) ON CONFLICT DO NOTHING", *answer)


async def answer_of(db: Session, question_id: int, player: str) -> QuestionAnswer | None:
    return await _ANSWERS.first(db, "WHERE question_id = ? AND player = ?", question_id, player)


async def count_answers(db: Session, question_id: int, most_loss: float) -> tuple[int, int]:
    """How many answers lose no more than this, and how many there are."""
    sql = "SELECT count(CASE WHEN loss <= ? THEN 1 END), count(*) FROM question_answers WHERE question_id = ?"
    [(right, given)] = await db.fetch(sql, most_loss, question_id)
    return right, given
