"""Reviews and puzzles on the web board. Nothing in them moves by itself, so a page asks by POST and keeps no socket."""

import secrets
from collections.abc import Sequence
from contextlib import suppress
from typing import Literal

from pydantic import BaseModel, Field

from bot.computer import Computer
from bot.engine import VARIANTS, Phase, Refusal, Variant
from bot.engine.variant import Contact
from bot.i18n.language import Language
from bot.i18n.text import plain
from bot.play import limits, reviews, studies
from bot.play.matches.turns import with_steps
from bot.play.people import WEB_EVENT, Actor, Chat, Profile
from bot.play.puzzles import deck
from bot.play.puzzles.deck import PuzzleRow
from bot.play.store import Store
from bot.presentation.looks import look_of
from bot.presentation.phrases import colour
from bot.presentation.puzzles import cube_choices, heading_text, question_text, verdict_text
from bot.presentation.scenes import Look
from bot.presentation.state import Json, lookahead, words
from bot.presentation.state.slides import slide, slides
from bot.presentation.studied import studied_by
from bot.runtime.jobs import ChildJobs
from bot.runtime.threads import in_thread
from renderer.artwork import artwork

from .catalogue import catalogue
from .orders import explain_move
from .other_boards import boards_of
from .protocol import Point

_NOWHERE = Chat("web", "")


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

    async def answer(self, profile: Profile, inquiry: Inquiry) -> Json:
        look = look_of(profile)
        if inquiry.do == "boards":
            return await boards_of(self._store, profile.id, look.t)
        try:
            match studies.read_name(inquiry.name):
                case (review_id,):
                    return await self._review(profile.id, look, review_id)
                case (puzzle_id, answered):
                    actor = Actor(profile, _NOWHERE, WEB_EVENT + secrets.token_hex(8))
                    return await self._puzzle(actor, look, inquiry, puzzle_id, answered)
            raise Refusal("This page is out of date. Please reload it.")
        except Refusal as refusal:
            return refused(refusal, look.t)

    async def owner_among(self, people: Sequence[Profile], name: str) -> Profile:
        """Of those at one device, the first to whom it belongs."""
        for profile in people:
            with suppress(Refusal):
                match studies.read_name(name):
                    case (review_id,):
                        await reviews.finished(self._store, profile.id, _NOWHERE, review_id)
                    case (puzzle_id, _):
                        await deck.own_puzzle(self._store.db.reader, profile.id, puzzle_id)
                return profile
        return people[0]

    async def _review(self, player: str, look: Look, review_id: int) -> Json:
        store, t = self._store, look.t
        row = await reviews.finished(store, player, _NOWHERE, review_id)
        async with limits.errand(store, player):
            studied = await studied_by(store, player, row, t)
            shown = await self._jobs.run(player, slides, await reviews.record_of(store, row), studied, t)
        if not shown:
            raise Refusal("This match has no moves to step through.")
        review = {"slides": shown, "own": studied.own_seat, "ownOnly": studied.against_computer}
        return _dressed(look, studied.variant, t("Review: {game}", game=t(studied.variant.title))) | {"review": review}

    async def _puzzle(self, actor: Actor, look: Look, inquiry: Inquiry, puzzle_id: int, answered: int) -> Json:
        store, t = self._store, look.t
        asked = await deck.own_puzzle(store.db.reader, actor.id, puzzle_id)
        if inquiry.do == "next" or (inquiry.do == "open" and asked.answers != answered):
            return _question(await deck.deal(store, actor, None, VARIANTS[asked.variant]), look)
        if inquiry.do == "open":
            return _question(asked, look)
        match = deck.match_of(asked)
        if inquiry.do == "why":
            explain_move(match, match.game.to_act, inquiry.steps, inquiry.source, inquiry.target)
        if inquiry.do == "onward":
            return {"tree": lookahead(match.tree, with_steps(match, match.game.mover, inquiry.steps).game.steps)[0]}
        word = None if inquiry.do == "reveal" else inquiry.word
        done = await deck.answer(store, self._computer, actor, asked._replace(answers=answered), word)
        text = await in_thread(verdict_text, done, t)
        return _puzzle_page(asked, look, slide(match, _colours(t), match.game.to_act, text, done.verdict.hint.best))


def refused(refusal: Refusal, t: Language) -> Json:
    return {"refusal": words(t.refusal(refusal)), "catalogue": catalogue(t)}


def _question(asked: PuzzleRow, look: Look) -> Json:
    t, match = look.t, deck.match_of(asked)
    moving = match.game.phase is Phase.MOVE
    question = {
        "tree": lookahead(match.tree, ())[0] if moving else None,
        "choices": [] if moving else cube_choices(match, t),
    }
    return _puzzle_page(asked, look, slide(match, _colours(t), match.game.to_act, question_text(match, t)), question)


def _puzzle_page(asked: PuzzleRow, look: Look, shown: Json, question: Json | None = None) -> Json:
    puzzle = {"name": studies.puzzle_name(asked), "slide": shown, "question": question}
    return _dressed(look, VARIANTS[asked.variant], plain(heading_text(asked, look.t))) | {"puzzle": puzzle}


def _colours(t: Language) -> tuple[str, str]:
    return colour(0, t), colour(1, t)


def _dressed(look: Look, variant: Variant, title: str) -> Json:
    t = look.t
    return {
        "catalogue": catalogue(t),
        "artwork": artwork(look.theme, variant.same_way, variant.contact is Contact.HIT, look.home_left),
        "title": title,
        "words": {
            "graph": t("Winning chances"),
            "back": t("Previous move"),
            "onward": t("Next move"),
            "errorBack": t("Previous error"),
            "errorOnward": t("Next error"),
            "best": t("Show the best play"),
            "ownOnly": t("My errors only"),
            "unreachable": t("The bot cannot be reached just now. Please try again."),
            "reveal": t("Show the answer"),
            "next": t("Next puzzle"),
        },
    }
