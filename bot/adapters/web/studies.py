"""Reviews and puzzles on the web board. Nothing in them moves by itself, so a page asks by POST and keeps no socket."""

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
from bot.engine import VARIANTS, Phase, Record, Refusal, Variant
from bot.engine.variant import Contact
from bot.features.coach.actions import reviews, studies
from bot.features.coach.screens.review import ViewedReview, progress_text, viewed_by
from bot.features.coach.screens.slides import slide, slides
from bot.features.match.actions.saving import get_match
from bot.features.match.actions.turns import with_steps
from bot.features.match.screens.phrases import colour
from bot.features.match.screens.web_parts import Json, lookahead, words
from bot.features.puzzle.actions import deck
from bot.features.puzzle.actions.deck import Answered, PuzzleRow
from bot.features.puzzle.screens import cube_choices, heading_text, question_text, verdict_text
from bot.i18n.language import Language
from bot.i18n.text import plain
from bot.messaging.appearance import Appearance, appearance_of
from renderer.artwork import artwork

from .catalogue import catalogue
from .orders import explain_move
from .other_boards import boards_of
from .protocol import Point

_NOWHERE = Chat("web", "")
_KEPT_BYTES = 8 * 2**20
_KEPT_SECONDS = 3600


class Inquiry(BaseModel):
    name: str = Field(max_length=32)
    do: Literal["open", "onward", "why", "answer", "reveal", "next", "boards"] = "open"
    steps: tuple[tuple[Point, Point], ...] = Field((), max_length=4)
    source: Point = 0
    target: Point | None = None
    word: str = Field("", max_length=32)
    token: str = Field("", max_length=64)
    language: str = Field("en", max_length=35)


class Studies:
    def __init__(self, store: Store, computer: Computer, jobs: ChildJobs) -> None:
        self._store = store
        self._computer = computer
        self._jobs = jobs
        self._readers = PlayerQueues()
        self._reviews: TTLCache[Hashable, bytes] = TTLCache(_KEPT_BYTES, _KEPT_SECONDS, getsizeof=len)

    async def respond(self, request: web.Request, profile: Profile, inquiry: Inquiry) -> web.Response:
        """Answer an inquiry. It is always compressed, so that a reader who stalls holds little memory."""
        appearance = appearance_of(profile)
        try:
            body = await self._answer(request, profile, appearance, inquiry)
        except Refusal as refusal:
            body = _packed(refused(refusal, appearance.t))
        return web.Response(body=body, content_type="application/json", headers={"Content-Encoding": "gzip"})

    async def _answer(self, request: web.Request, profile: Profile, appearance: Appearance, inquiry: Inquiry) -> bytes:
        if inquiry.do == "boards":
            return _packed(await boards_of(self._store, profile.id, appearance.t))
        match studies.read_name(inquiry.name):
            case (review_id,):
                async with while_connected(request), self._readers.turn(profile.id):
                    return await self._review(profile, appearance, review_id)
            case (puzzle_id, answered):
                actor = Actor(profile, _NOWHERE, WEB_EVENT + secrets.token_hex(8))
                return _packed(await self._puzzle(actor, appearance, inquiry, puzzle_id, answered))
        raise Refusal("This page is out of date. Please reload it.")

    async def _review(self, profile: Profile, appearance: Appearance, review_id: int) -> bytes:
        """A long match takes seconds to lay out, so its page is kept under all that it depends on."""
        store, player = self._store, profile.id
        if (share := await reviews.progress(store, player, review_id)) is not None:
            return _packed({"pending": words(progress_text(share, appearance.t)), "catalogue": catalogue(appearance.t)})
        row = await reviews.finished(store, player, _NOWHERE, review_id)
        names = (await get_match(store, row.match_id)).names if row.match_id else None
        key = row.match_id, row.digest, hash(row.result), names, player, profile.name, profile.username, appearance
        if (page := self._reviews.get(key)) is None:
            async with sharing.job_slot(store, player):
                studied = await viewed_by(store, player, row, appearance.t)
                page = await self._jobs.run(
                    player, _review_page, await reviews.record_of(store, row), studied, appearance
                )
            with suppress(ValueError):  # It alone is larger than the cache.
                self._reviews[key] = page
        return page

    async def _puzzle(
        self, actor: Actor, appearance: Appearance, inquiry: Inquiry, puzzle_id: int, answered: int
    ) -> Json:
        store = self._store
        asked = await deck.own_puzzle(store.db.reader, actor.id, puzzle_id)
        if inquiry.do == "next":
            return _question(await deck.deal(store, actor, None, VARIANTS[asked.variant]), appearance)
        if inquiry.do == "open" and asked.answers != answered:
            return await _verdict_page(
                asked._replace(answers=answered), await deck.last_verdict(store, self._computer, asked), appearance
            )
        if inquiry.do == "open":
            return _question(asked, appearance)
        match = deck.match_of(asked)
        if inquiry.do == "why":
            explain_move(match, match.game.to_act, inquiry.steps, inquiry.source, inquiry.target)
        if inquiry.do == "onward":
            return {"tree": lookahead(match.tree, with_steps(match, match.game.mover, inquiry.steps).game.steps)[0]}
        word = None if inquiry.do == "reveal" else inquiry.word
        asked = asked._replace(answers=answered)
        return await _verdict_page(asked, await deck.answer(store, self._computer, actor, asked, word), appearance)


def refused(refusal: Refusal, t: Language) -> Json:
    return {"refusal": words(t.refusal(refusal)), "catalogue": catalogue(t)}


def _packed(answer: Json) -> bytes:
    return gzip.compress(to_json(answer), compresslevel=6)


def _review_page(record: Record, studied: ViewedReview, appearance: Appearance) -> bytes:
    t = appearance.t
    if not (shown := slides(record, studied, t)):
        raise Refusal("This match has no moves to step through.")
    only = studied.own_seat if studied.against_computer else None
    review = {"slides": shown, "filters": [*studied.filters(t).items()], "only": only}
    title = t("Review: {game}", game=t(studied.variant.title))
    return _packed(_dressed(appearance, studied.variant, title) | {"review": review})


def _question(asked: PuzzleRow, appearance: Appearance) -> Json:
    t, match = appearance.t, deck.match_of(asked)
    moving = match.game.phase is Phase.MOVE
    question = {
        "tree": lookahead(match.tree, ())[0] if moving else None,
        "choices": [] if moving else cube_choices(match, t),
    }
    return _puzzle_page(
        asked, appearance, slide(match, _colours(t), match.game.to_act, question_text(match, t)), question
    )


async def _verdict_page(asked: PuzzleRow, answered: Answered, appearance: Appearance) -> Json:
    t, match = appearance.t, deck.match_of(asked)
    text = await in_thread(verdict_text, answered, t)
    return _puzzle_page(
        asked, appearance, slide(match, _colours(t), match.game.to_act, text, answered.verdict.hint.best)
    )


def _puzzle_page(asked: PuzzleRow, appearance: Appearance, shown: Json, question: Json | None = None) -> Json:
    puzzle = {"name": deck.puzzle_name(asked), "slide": shown, "question": question}
    return _dressed(appearance, VARIANTS[asked.variant], plain(heading_text(asked, appearance.t))) | {"puzzle": puzzle}


def _colours(t: Language) -> tuple[str, str]:
    return colour(0, t), colour(1, t)


def _dressed(appearance: Appearance, variant: Variant, title: str) -> Json:
    t = appearance.t
    return {
        "catalogue": catalogue(t),
        "artwork": artwork(appearance.theme, variant.same_way, variant.contact is Contact.HIT, appearance.home_left),
        "title": title,
        "words": {
            "graph": t("Winning chances"),
            "back": t("Previous move"),
            "onward": t("Next move"),
            "errorBack": t("Previous error"),
            "errorOnward": t("Next error"),
            "best": t("Show the best play"),
            "unreachable": t("The bot cannot be reached just now. Please try again."),
            "reveal": t("Show the answer"),
            "next": t("Next puzzle"),
        },
    }
