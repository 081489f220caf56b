"""A player's own puzzles: which comes next, and when each comes back."""

import math
from collections.abc import Sequence
from typing import NamedTuple

from bot.computer import Computer, Mistake, Review
from bot.computer.advice import cube_is_live
from bot.computer.review import BLUNDER
from bot.core import sharing
from bot.core.clocks import DAY
from bot.core.people import Actor
from bot.core.profiles import register
from bot.core.store import Store, Transaction, action
from bot.engine import Phase, Refusal, Variant
from bot.features.coach.actions import uploads
from bot.features.match.actions.saving import get_match
from bot.features.puzzle import model
from bot.features.puzzle.model import Answered, Verdict, match_of, puzzle_name, stock_of
from bot.formats import read_position, write_position
from bot.messaging import notices as messaging_notices
from storage import Session, accounts, coach, notices, progress, puzzles
from storage.puzzles import PuzzleRow as PuzzleRow
from storage.puzzles import Shown

QUESTION = "puzzle"
"""The kind of notice that turns a question's message into its verdict."""
INTERVALS = (1, 3, 7, 21)
"""Days until a puzzle comes back: after a miss, and after each right answer in a row. One more, and it is learnt."""
MOST_UNLEARNT = 500
_FROM_ONE_REVIEW = 5
_REVIEWS_AT_ONCE = 5


class _Errors(NamedTuple):
    """Errors from one review."""

    mistakes: Sequence[Mistake] = ()
    are_own: bool = True
    made_at: float = 0
    """When their match ended. A file's is not known, and may be a copy of a match that has given its puzzles."""


async def deal(store: Store, actor: Actor, variant: Variant | None, usual: Variant) -> PuzzleRow:
    """The player's next puzzle: the first that is due in `variant`, or in any game if that is None.

    Blunders from new reviews join the deck first. With none due, it is one from the stock of that game or the `usual`.
    """
    found = {
        review_id: await _blunders_in(store, actor.id, review_id)
        for review_id in await puzzles.sources(store.db.reader, actor.id, _REVIEWS_AT_ONCE)
    }

    async def act(tx: Transaction) -> PuzzleRow:
        await tx.lock_players(actor.id)
        await register(tx, actor.profile)
        for review_id, blunders in found.items():
            await _add_errors(tx, actor.id, blunders)
            await puzzles.remove_source(tx.session, actor.id, review_id)
        due = await puzzles.first_due(tx.session, actor.id, variant.name if variant else None, tx.now)
        puzzle = due or await _from_stock(tx, actor.id, variant or usual)
        return await _ask(tx, actor, puzzle, None)

    return await store.run(actor, act)


async def deal_of_kind(store: Store, actor: Actor, variant: Variant, kind: str) -> PuzzleRow:
    """The next of the player's own errors in a kind of position. They take turns, the worst first."""
    error, mistake = await _next_error(store, actor.id, variant, kind)

    async def act(tx: Transaction) -> PuzzleRow:
        await tx.lock_players(actor.id)
        await register(tx, actor.profile)
        await _add_errors(tx, actor.id, _Errors([mistake]))
        if (puzzle := await puzzles.at(tx.session, actor.id, write_position(mistake.match))) is None:
            raise Refusal("You have {most} puzzles to learn, which is the limit. See /puzzle.", most=MOST_UNLEARNT)
        await progress.mark_asked(tx.session, error)
        return await _ask(tx, actor, puzzle, kind)

    return await store.run(actor, act)


async def _next_error(store: Store, player: str, variant: Variant, kind: str) -> tuple[progress.DrillRow, Mistake]:
    for error in await progress.drills_of(store.reader, player, variant.name, kind):
        row = await coach.get_review(store.reader, error.review_id)
        for mistake in Review.from_json(row.result).mistakes if row and row.result else ():
            if mistake.index == error.event and _can_be_asked(
                write_position(mistake.match), model.word_for(mistake.made)
            ):
                return error, mistake
    raise Refusal("You have no errors of that kind to drill. See /progress.")


async def _ask(tx: Transaction, actor: Actor, puzzle: PuzzleRow, drill: str | None) -> PuzzleRow:
    """Note that a puzzle is before the actor, and whether as part of a drill."""
    await puzzles.change(tx.session, puzzle, asked := puzzle._replace(drill=drill))
    await puzzles.put_shown(tx.session, Shown(actor.id, actor.chat.key, puzzle.id, tx.now))
    return asked


@action
async def keep(tx: Transaction, actor: Actor, mistake: Mistake, is_own: bool) -> None:
    """Add one error of a review to the actor's deck. One that they have learnt begins again."""
    await tx.lock_players(actor.id)
    await register(tx, actor.profile)
    if await puzzles.count_unlearnt(tx.session, actor.id) >= MOST_UNLEARNT:
        raise Refusal("You have {most} puzzles to learn, which is the limit. See /puzzle.", most=MOST_UNLEARNT)
    setting = write_position(mistake.match)
    if not _can_be_asked(setting, model.word_for(mistake.made)):
        raise Refusal("That decision was taken under another server's rules, so I cannot set it as a puzzle.")
    if (old := await puzzles.at(tx.session, actor.id, setting)) and old.due_at is None:
        await puzzles.change(tx.session, old, old._replace(due_at=tx.now, streak=0))
    await _add_errors(tx, actor.id, _Errors([mistake], is_own))


async def own_puzzle(db: Session, player: str, puzzle_id: int) -> PuzzleRow:
    """A puzzle of this player's. Refuses anyone else's."""
    puzzle = await puzzles.get(db, puzzle_id)
    if puzzle is None or puzzle.player != player:
        raise Refusal("That puzzle no longer exists. Send /puzzle for another.")
    return puzzle


async def open_puzzle(db: Session, player: str, puzzle_id: int, answers_so_far: int) -> PuzzleRow:
    """A player's puzzle, refused if it has been answered since a button counted `answers_so_far`."""
    puzzle = await own_puzzle(db, player, puzzle_id)
    if puzzle.answers != answers_so_far:
        raise Refusal("You have already answered that puzzle. Send /puzzle for another.")
    return puzzle


async def mark_shown(store: Store, actor: Actor, puzzle: PuzzleRow | None = None, *, link: str | None = None) -> None:
    """Note what the actor has before them here: their own puzzle, a group's with this link, or else an answer."""

    async def act(tx: Transaction) -> None:
        await tx.lock_players(actor.id)
        await register(tx, actor.profile)
        shown = Shown(actor.id, actor.chat.key, puzzle.id if puzzle else None, tx.now, link)
        await puzzles.put_shown(tx.session, shown)

    await store.run(None, act, durable=False)


async def note_question(store: Store, actor: Actor, asked: PuzzleRow, message: str) -> None:
    """Remember the latest message in this chat that asks a puzzle, so that an answer given elsewhere reaches it."""

    async def act(tx: Transaction) -> None:
        await tx.lock_players(actor.id)
        puzzle = await puzzles.get(tx.session, asked.id)
        if puzzle is None or puzzle.answers != asked.answers:
            return
        for old in await notices.about(tx.session, QUESTION, asked.id):
            if old.chat == actor.chat.key and not old.final:
                await notices.remove(tx.session, old.id)
        await messaging_notices.adopt(tx, QUESTION, asked.id, actor.chat, actor.id, message)

    await store.run(None, act, durable=False)


async def answer(
    store: Store, computer: Computer, actor: Actor, asked: PuzzleRow, word: str | None, pressed: str | None = None
) -> Answered:
    """Judge an answer, and set when the puzzle comes back. With no word the player gives up, which is a miss.

    The messages that ask the puzzle get its verdict, except the `pressed` one, which is the caller's to change.
    """
    async with sharing.job_slot(store, actor.id):
        verdict = await _verdict(computer, asked, word)
    right = word is not None and verdict.is_right

    async def act(tx: Transaction) -> Answered:
        await tx.lock_players(actor.id)
        old = await open_puzzle(tx.session, actor.id, asked.id, asked.answers)
        streak = old.streak + 1 if right else 0
        never_missed = right and old.blunder is None and old.streak == old.answers
        days = None if never_missed or streak >= len(INTERVALS) else INTERVALS[streak]
        due_at = None if days is None else tx.now + days * DAY
        new = old._replace(due_at=due_at, answers=old.answers + 1, streak=streak, answered_at=tx.now, last_answer=word)
        await puzzles.change(tx.session, old, new)
        await puzzles.mark_answered(tx.session, new, tx.now)
        for notice in await notices.about(tx.session, QUESTION, new.id):
            if (notice.chat, notice.message) == (actor.chat.key, pressed):
                await notices.remove(tx.session, notice.id)
            else:
                await messaging_notices.update(tx, notice, final=True)
        return Answered(new, verdict, days)

    return await store.run(actor, act)


async def last_verdict(store: Store, computer: Computer, puzzle: PuzzleRow) -> Answered:
    """The verdict on a puzzle's latest answer, to be shown again."""
    async with sharing.job_slot(store, puzzle.player):
        verdict = await _verdict(computer, puzzle, puzzle.last_answer)
    days = math.ceil(((puzzle.due_at or 0) - store.uptime.now()) / DAY)
    return Answered(puzzle, verdict, days if days > 0 else None)


async def _verdict(computer: Computer, puzzle: PuzzleRow, word: str | None) -> Verdict:
    match = match_of(puzzle)
    made = None if word is None else model.action_in(match, word)
    hint = await model.solve(computer, match, puzzle.player)
    return model.judge(match, hint, hint.best if word is None else made)


async def add_missed(tx: Transaction, player: str, variant: str, setting: str) -> None:
    """Add a missed daily puzzle to a player's deck, to come back like any other."""
    if await puzzles.at(tx.session, player, setting) is None:
        due_at = tx.now + INTERVALS[0] * DAY
        await puzzles.add(tx.session, PuzzleRow(0, player, variant, setting, None, due_at, 1, 0, tx.now))


async def _blunders_in(store: Store, player: str, review_id: int) -> _Errors:
    """The player's worst blunders in a review."""
    row = await coach.get_review(store.db.reader, review_id)
    if row is None or row.result is None:
        return _Errors()
    seat: int | None
    if row.match_id:
        stored = await get_match(store, row.match_id)
        seat, made_at = stored.seat_of(player), stored.ended_at or 0
    else:
        profile = await accounts.get(store.db.reader, player)
        seat, made_at = uploads.own_seat(row, uploads.reading_of(row).record, profile), 0
    mistakes = () if seat is None else Review.from_json(row.result).mistakes_of(seat)
    return _Errors([mistake for mistake in mistakes if mistake.loss > BLUNDER][:_FROM_ONE_REVIEW], made_at=made_at)


async def _add_errors(tx: Transaction, player: str, errors: _Errors) -> None:
    """Add new puzzles. One that is there starts again only if its player has erred in it since their last answer."""
    room = MOST_UNLEARNT - await puzzles.count_unlearnt(tx.session, player)
    for mistake in errors.mistakes[: max(room, 0)]:
        setting, blunder = write_position(mistake.match), model.word_for(mistake.made)
        if not _can_be_asked(setting, blunder):
            continue
        old, is_own = await puzzles.at(tx.session, player, setting), errors.are_own
        if old is None:
            variant = mistake.match.variant.name
            await puzzles.add(tx.session, PuzzleRow(0, player, variant, setting, blunder, tx.now, is_own=is_own))
        elif old.blunder is None or errors.made_at > old.answered_at:
            await puzzles.change(tx.session, old, old._replace(blunder=blunder, is_own=is_own, due_at=tx.now, streak=0))
        elif is_own and not old.is_own:
            await puzzles.change(tx.session, old, old._replace(blunder=blunder, is_own=True))


def _can_be_asked(setting: str, blunder: str) -> bool:
    """Whether our rules have this decision. Other servers allow more, such as doubling a dead cube."""
    try:
        match = read_position(None, setting)
        model.action_in(match, blunder)
    except Refusal:
        return False
    return match.game.phase is not Phase.ROLL or cube_is_live(match)


async def _from_stock(tx: Transaction, player: str, variant: Variant) -> PuzzleRow:
    """A stock puzzle that the player has yet to answer, or after the last, the one answered longest ago."""
    met = await puzzles.from_stock(tx.session, player, variant.name)
    known = {puzzle.setting for puzzle in met}
    if all(puzzle.answers for puzzle in met):
        for setting in stock_of(variant):
            if setting not in known and not await puzzles.at(tx.session, player, setting):
                return await puzzles.add(tx.session, PuzzleRow(0, player, variant.name, setting, due_at=tx.now))
    return met[0]


async def open_puzzle_name(store: Store, player: str) -> str | None:
    """The name of the unanswered puzzle that a player was last shown."""
    puzzle = await puzzles.last_unanswered(store.db.reader, player)
    return puzzle_name(puzzle) if puzzle else None
