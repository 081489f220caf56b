"""Serves reviews, puzzles and the analysis board. Nothing in them moves by itself, so a page asks by POST."""

import gzip
import secrets
from collections.abc import Hashable
from contextlib import suppress
from typing import Literal

from aiohttp import web
from cachetools import TTLCache
from pydantic import BaseModel, Field
from pydantic_core import to_json

from bot.adapters.listener import while_connected
from bot.computer import Computer
from bot.core import sharing
from bot.core.child_jobs import ChildJobs
from bot.core.people import WEB_EVENT, Actor, Chat, Profile
from bot.core.store import Store
from bot.core.tasks import PlayerQueues, in_thread
from bot.engine import VARIANTS, Event, Phase, Record, Refusal, Variant
from bot.features.analysis.model import is_board_name
from bot.features.coach import model as coach_model
from bot.features.coach.actions import reviews
from bot.features.coach.actions.reviews import viewed_by
from bot.features.coach.model import ViewedReview
from bot.features.coach.screens.review import progress_text, rates_text
from bot.features.coach.screens.slides import slide, slides
from bot.features.match.actions import queries
from bot.features.match.actions.saving import get_match
from bot.features.match.actions.turns import with_steps
from bot.features.match.model.stored import StoredMatch
from bot.features.match.screens.phrases import colour, seat_names
from bot.features.match.screens.scenes import title_of
from bot.features.match.screens.web_parts import Json, artwork_view, lookahead, words
from bot.features.puzzle import model as puzzle_model
from bot.features.puzzle.actions import deck
from bot.features.puzzle.actions.deck import PuzzleRow
from bot.features.puzzle.model import Answered
from bot.features.puzzle.screens import cube_choices, heading_text, question_text, verdict_text
from bot.i18n.language import Language
from bot.i18n.text import Text, joined, plain, user_text
from bot.messaging.appearance import Appearance, appearance_of

from .analysis.answers import Analyses
from .catalogue import catalogue
from .orders import explain_move
from .protocol import Point

_NO_CHAT = Chat("web", "")
_CACHE_BYTES = 8 * 2**20
_CACHE_SECONDS = 3600

_RECENT_REVIEWS = 3


class StudyRequest(BaseModel):
    """What a page asks of the study with this name."""

    name: str = Field(max_length=64)
    do: Literal["open", "onward", "why", "answer", "reveal", "next", "boards", "judge", "paste", "roll-out"] = "open"
    steps: tuple[tuple[Point, Point], ...] = Field((), max_length=4)
    source: Point = 0
    target: Point | None = None
    word: str = Field("", max_length=32)
    token: str = Field("", max_length=64)
    language: str = Field("en", max_length=35)


class Studies:
    """Answers study requests, and caches the pages of reviews."""

    def __init__(self, store: Store, computer: Computer, jobs: ChildJobs, home_player: str | None = None) -> None:
        self._analyses = Analyses(store, computer, home_player)
        self._store = store
        self._computer = computer
        self._jobs = jobs
        self._readers = PlayerQueues()
        self._reviews: TTLCache[Hashable, bytes] = TTLCache(_CACHE_BYTES, _CACHE_SECONDS, getsizeof=len)

    async def respond(self, request: web.Request, profile: Profile, wanted: StudyRequest) -> web.StreamResponse:
        """Answer a request. A whole study is always compressed, so that a reader who stalls holds little memory."""
        if is_board_name(wanted.name) and wanted.do != "open":
            return await self._analyses.respond(request, profile)
        appearance = appearance_of(profile)
        try:
            body = await self._answer(request, profile, appearance, wanted)
        except Refusal as refusal:
            body = _compressed(refusal_json(refusal, appearance.t))
        return web.Response(body=body, content_type="application/json", headers={"Content-Encoding": "gzip"})

    async def _answer(
        self, request: web.Request, profile: Profile, appearance: Appearance, wanted: StudyRequest
    ) -> bytes:
        if wanted.do == "boards":
            return _compressed(await _other_boards(self._store, profile.id, appearance.t))
        if is_board_name(wanted.name):
            return _compressed(self._analyses.page(profile, wanted.name))
        match coach_model.read_study_name(wanted.name):
            case (review_id,):
                async with while_connected(request), self._readers.turn(profile.id):
                    return await self._review(profile, appearance, review_id)
            case (puzzle_id, answered):
                actor = Actor(profile, _NO_CHAT, WEB_EVENT + secrets.token_hex(8))
                return _compressed(await self._puzzle(actor, appearance, wanted, puzzle_id, answered))
        raise Refusal("This page is out of date. Please reload it.")

    async def _review(self, profile: Profile, appearance: Appearance, review_id: int) -> bytes:
        """A review's progress or its page, compressed. Pages are cached, since a long one takes seconds."""
        store, player = self._store, profile.id
        if (share := await reviews.progress(store, player, review_id)) is not None:
            return _compressed(
                {"pending": words(progress_text(share, appearance.t)), "catalogue": catalogue(appearance.t)}
            )
        row = await reviews.finished(store, player, _NO_CHAT, review_id)
        names = (await get_match(store, row.match_id)).names if row.match_id else None
        key = row.match_id, row.digest, hash(row.result), names, player, profile.name, profile.username, appearance
        if (page := self._reviews.get(key)) is None:
            async with sharing.job_slot(store, player):
                viewed = await viewed_by(store, player, row, appearance.t)
                page = await self._jobs.run(
                    player, _review_page, await reviews.record_of(store, row), viewed, appearance
                )
            with suppress(ValueError):  # It alone is larger than the cache.
                self._reviews[key] = page
        return page

    async def _puzzle(
        self, actor: Actor, appearance: Appearance, wanted: StudyRequest, puzzle_id: int, answered: int
    ) -> Json:
        """Act on a puzzle, which had been `answered` so many times when the page was given it."""
        store = self._store
        asked = await deck.own_puzzle(store.db.reader, actor.id, puzzle_id)
        if wanted.do == "next" and asked.drill:
            return _question_page(
                await deck.deal_of_kind(store, actor, VARIANTS[asked.variant], asked.drill), appearance
            )
        if wanted.do == "next":
            return _question_page(await deck.deal(store, actor, None, VARIANTS[asked.variant]), appearance)
        if wanted.do == "open" and asked.answers != answered:
            return await _verdict_page(
                asked._replace(answers=answered), await deck.last_verdict(store, self._computer, asked), appearance
            )
        if wanted.do == "open":
            return _question_page(asked, appearance)
        match = puzzle_model.match_of(asked)
        if wanted.do == "why":
            explain_move(match, match.game.to_act, wanted.steps, wanted.source, wanted.target)
        if wanted.do == "onward":
            return {"tree": lookahead(match.tree, with_steps(match, match.game.mover, wanted.steps).game.steps)[0]}
        word = None if wanted.do == "reveal" else wanted.word
        asked = asked._replace(answers=answered)
        return await _verdict_page(asked, await deck.answer(store, self._computer, actor, asked, word), appearance)


def is_study_name(name: str) -> bool:
    return bool(coach_model.read_study_name(name)) or is_board_name(name)


def refusal_json(refusal: Refusal, t: Language) -> Json:
    """A refusal, with the words that a page needs if this is its first answer."""
    return {"refusal": words(t.refusal(refusal)), "catalogue": catalogue(t)}


def _compressed(answer: Json) -> bytes:
    return gzip.compress(to_json(answer), compresslevel=6)


def _review_page(record: Record, viewed: ViewedReview, appearance: Appearance) -> bytes:
    """Lay out and compress a whole review. It is slow, so it runs in a child process."""
    t = appearance.t
    if not (shown := slides(record, viewed, t)):
        raise Refusal("This match has no moves to step through.")
    own_errors = [at for at, each in enumerate(shown) if each["grade"] and each["actor"] == viewed.own_seat]
    is_filtered = viewed.against_computer and own_errors
    review = {
        "slides": shown,
        "filters": [*viewed.filters(t).items()],
        "only": viewed.own_seat if is_filtered else None,
        "first": own_errors[0] if is_filtered else 0,
        "summary": words(rates_text(viewed.review, viewed.variant, viewed.names, t)),
    }
    title = t("Review: {game}", game=t(viewed.variant.title))
    return _compressed(_page(appearance, viewed.variant, title) | {"review": review})


def _question_page(asked: PuzzleRow, appearance: Appearance) -> Json:
    t, match = appearance.t, puzzle_model.match_of(asked)
    moving = match.game.phase is Phase.MOVE
    question = {
        "tree": lookahead(match.tree, ())[0] if moving else None,
        "choices": [] if moving else cube_choices(match, t),
    }
    return _puzzle_page(asked, appearance, question_text(match, t), question=question)


async def _verdict_page(asked: PuzzleRow, answered: Answered, appearance: Appearance) -> Json:
    text = await in_thread(verdict_text, answered, appearance.t)
    return _puzzle_page(asked, appearance, text, best=answered.verdict.hint.best)


def _puzzle_page(
    asked: PuzzleRow, appearance: Appearance, text: Text, *, question: Json | None = None, best: Event | None = None
) -> Json:
    t, match = appearance.t, puzzle_model.match_of(asked)
    shown = slide(match, (colour(0, t), colour(1, t)), match.game.to_act, text, best)
    puzzle = {"name": puzzle_model.puzzle_name(asked), "slide": shown, "question": question}
    return _page(appearance, match.variant, plain(heading_text(asked, t))) | {"puzzle": puzzle}


def _page(appearance: Appearance, variant: Variant, title: str) -> Json:
    """The words and artwork that every study's page needs."""
    t = appearance.t
    return {
        "catalogue": catalogue(t),
        "artwork": artwork_view(variant, appearance),
        "title": title,
        "words": {
            "graph": t("Winning chances"),
            "back": t("Previous move"),
            "onward": t("Next move"),
            "errorBack": t("Previous error"),
            "errorOnward": t("Next error"),
            "analyse": t("Analyse"),
            "best": t("Show the best play"),
            "unreachable": t("The bot cannot be reached just now. Please try again."),
            "reveal": t("Show the answer"),
            "next": t("Next puzzle"),
        },
    }


async def _other_boards(store: Store, player: str, t: Language) -> Json:
    """The name and label of a player's live matches, latest reviews and open puzzle.

    They are for a window that is already open, which no button in the chat can send elsewhere.
    """
    live = [stored for stored in await queries.open_of(store.db.reader, player) if stored.is_live]
    boards = [(str(stored.id), _match_label(stored, player, t)) for stored in live]
    for name, match_id in await reviews.recent_reviews(store, player, _RECENT_REVIEWS):
        reviewed = _match_label(await get_match(store, match_id), player, t) if match_id else t.text("your file")
        boards.append((name, t.text("Review: {game}", game=reviewed)))
    if puzzle := await deck.open_puzzle_name(store, player):
        boards.append((puzzle, t.text("Puzzle")))
    return {"boards": [(name, words(label)) for name, label in boards]}


def _match_label(stored: StoredMatch, player: str, t: Language) -> Text:
    opponent = seat_names(stored, t)[1 - stored.seat_of(player)]
    return joined(user_text(opponent), title_of(stored.match, t), by=" · ")
