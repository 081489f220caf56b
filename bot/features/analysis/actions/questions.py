"""Setting a position to a group as a question. Each member sees its answer once they have given their own."""

import hashlib
import secrets
from dataclasses import replace
from typing import NamedTuple

from bot.computer import Computer
from bot.computer.review import ERROR
from bot.core import profiles
from bot.core.clocks import DAY
from bot.core.people import Actor, Chat
from bot.core.store import Store, Transaction
from bot.core.tasks import in_thread
from bot.engine import Match, Phase, Refusal
from bot.features.analysis.model import has_choice
from bot.features.club.actions import require_for_play, require_unbanned
from bot.features.coach.actions import guard, hints
from bot.features.coach.model.positions import position_code, position_of, require_open
from bot.features.home.actions import communities_of
from bot.features.puzzle import model as puzzles
from bot.features.puzzle.model import Verdict
from bot.messaging import notices
from bot.messaging.platform import Platforms
from storage import Session, questions
from storage.questions import QuestionAnswer
from storage.questions import QuestionRow as QuestionRow

QUESTION = "question"
"""The kind of the notice that sets one."""
MOST_OF_A_MEMBER, MOST_OF_A_GROUP = 3, 10
"""In a community, in any 24 hours."""
MOST_KEPT = 50
"""A community's older ones are deleted."""


class Group(NamedTuple):
    """A chat in which a player may ask."""

    chat: Chat
    name: str
    """Empty for the one that they are in."""

    @property
    def tag(self) -> str:
        """Tells it from the player's other groups, in a button that has no room for its id."""
        return hashlib.blake2s(f"{self.chat.key}/{self.chat.topic}".encode(), digest_size=3).hexdigest()


class Tried(NamedTuple):
    """A member's answer with its verdict, and how their group has done so far."""

    word: str
    verdict: Verdict
    right: int
    given: int


async def groups_of(store: Store, platforms: Platforms, actor: Actor) -> list[Group]:
    """The group that the actor is in. From elsewhere, those where they last played and are still a member."""
    if actor.chat.ladder_key:
        return [Group(actor.chat, "")]
    return [Group(each.played_in, each.name) for each in await communities_of(store, platforms, actor.id)]


def no_group() -> Refusal:
    return Refusal("Send /analyse with this position in the group, then press Ask a group.")


async def require_askable(match: Match) -> None:
    """Refuse a position that leaves no choice."""
    require_open(match)
    if await in_thread(has_choice, match):
        return
    if match.game.phase is Phase.ROLL:
        raise Refusal("There is nothing to decide here. Give the position with dice.")
    raise Refusal("There is nothing to decide here.")


async def post(store: Store, platforms: Platforms, actor: Actor, match: Match, tag: str, consent: int = 0) -> Group:
    """Have a position posted in the actor's group with this tag. Raises WouldUnrate."""
    await require_askable(match)
    helped = await guard.check(store, actor.id, match, consent)
    group = next((group for group in await groups_of(store, platforms, actor) if group.tag == tag), None)
    if group is None:
        raise Refusal("I could not confirm that you are a member of that community.")
    chat, setting = group.chat, position_code(match)

    async def act(tx: Transaction) -> None:
        await require_for_play(tx.session, chat)
        await tx.lock_players(actor.id)
        await require_unbanned(tx, chat, actor.id)
        await tx.session.lock(f"{QUESTION}:{chat.community_key}")
        _require_room(await questions.since(tx.session, chat.community_key, tx.now - DAY), actor.id, setting)
        await profiles.register(tx, actor.profile)
        await guard.unrate(tx, helped)
        asked = QuestionRow(0, secrets.token_hex(6), chat.community_key, actor.id, setting, tx.now)
        asked = await questions.add(tx.session, asked)
        await questions.keep_latest(tx.session, chat.community_key, MOST_KEPT)
        language = chat.language or actor.profile.language or actor.profile.client_language
        await notices.post(tx, QUESTION, asked.id, replace(chat, language=language))

    await store.run(actor, act)
    return group


def _require_room(today: list[QuestionRow], player: str, setting: str) -> None:
    if any(each.setting == setting for each in today):
        raise Refusal("That position has already been asked there today.")
    if sum(each.player == player for each in today) >= MOST_OF_A_MEMBER:
        raise Refusal("You can ask a group {most} questions a day.", most=MOST_OF_A_MEMBER)
    if len(today) >= MOST_OF_A_GROUP:
        raise Refusal("That group has had {most} questions in a day, which is the limit.", most=MOST_OF_A_GROUP)


async def with_asker(store: Store, question_id: int) -> tuple[QuestionRow, str | None] | None:
    """A question, if it is still kept, and the name of whoever asked it."""
    asked = await questions.get(store.reader, question_id)
    asker = await profiles.stored_profile(store, asked.player) if asked and asked.player else None
    return asked and (asked, asker.name if asker else None)


async def with_code(db: Session, code: str) -> QuestionRow:
    if asked := await questions.with_code(db, code):
        return asked
    raise Refusal("That question is too old to answer. Send /puzzle for one of your own.")


async def earlier_answer(store: Store, player: str, asked: QuestionRow) -> str | None:
    given = await questions.answer_of(store.reader, asked.id, player)
    return given.answer if given else None


async def answer(store: Store, computer: Computer, actor: Actor, code: str, word: str, consent: int = 0) -> Tried:
    """Judge the actor's answer. Only their first counts, and is the one returned. Raises WouldUnrate."""
    asked = await with_code(store.reader, code)
    match = position_of(asked.setting)
    made = puzzles.action_in(match, word)
    hint = await hints.judge(store, computer, actor.id, match, consent, len(match.tree.plays) if match.game.dice else 1)
    given = QuestionAnswer(asked.id, actor.id, puzzles.word_for(made), puzzles.judge(match, hint, made).loss)

    async def act(tx: Transaction) -> Tried:
        await tx.lock_players(actor.id)
        await with_code(tx.session, code)
        await profiles.register(tx, actor.profile)
        await questions.add_answer(tx.session, given)
        first = (await questions.answer_of(tx.session, asked.id, actor.id) or given).answer
        verdict = puzzles.judge(match, hint, puzzles.action_in(match, first))
        return Tried(first, verdict, *await questions.count_answers(tx.session, asked.id, ERROR))

    return await store.run(actor, act)
