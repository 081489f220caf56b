"""A finished review as a menu: its summary, its file's slips, and a page for each of its worst errors."""

from dataclasses import dataclass, replace

from bot.computer import Mistake
from bot.engine import Played
from bot.i18n.text import Text, lines
from bot.play import reviews, studies
from bot.play.puzzles import deck
from bot.play.reviews import ReviewRow
from bot.play.store import Store
from bot.presentation import advice
from bot.presentation.board import board_picture
from bot.presentation.review_texts import mistake_text, slip_pages, slips_heading, summary_text
from bot.presentation.scenes import Look
from bot.presentation.screen import Button, Keyboard, Picture, Screen, Tone
from bot.presentation.studied import Studied, studied_by
from bot.runtime.threads import in_thread
from renderer import draw_chances_graph

from .. import tokens
from ..exchange import Exchange
from ..registry import button
from ..tokens import Verb
from .study import StudyDoor

# The last field keeps apart two buttons that lead to the same page.
REVIEW_PAGE = Verb("page", "nnw", owned=True)
"""Pages through both players' errors. Only messages of the first release have it."""
ERROR_PAGE = Verb("errors", "nnnw", owned=True)
SLIPS_PAGE = Verb("slips", "nnw", owned=True)
KEEP = Verb("keep-error", "nn", owned=True)

_BOTH = 2
"""In place of the seat whose errors are shown."""
_AS_PLAYED = "played"


@button(REVIEW_PAGE)
async def turn_old_page(
    exchange: Exchange, review_id: int, page: int, pressed: str, *, store: Store, door: StudyDoor
) -> None:
    await turn_page(exchange, review_id, _BOTH, page, pressed, store=store, door=door)


@button(ERROR_PAGE)
async def turn_page(
    exchange: Exchange, review_id: int, whose: int, page: int, pressed: str, *, store: Store, door: StudyDoor
) -> None:
    if whose > _BOTH:
        raise tokens.unknown_button()
    pages = replace(await _load(exchange, store, door, review_id), whose=whose)
    await exchange.update(await pages.error(page, as_played=pressed == _AS_PLAYED))


@button(SLIPS_PAGE)
async def turn_slips(
    exchange: Exchange, review_id: int, page: int, pressed: str, *, store: Store, door: StudyDoor
) -> None:
    await exchange.update(await (await _load(exchange, store, door, review_id)).slips_page(page))


@button(KEEP)
async def keep_as_puzzle(exchange: Exchange, review_id: int, event: int, *, store: Store, door: StudyDoor) -> None:
    studied = (await _load(exchange, store, door, review_id)).studied
    mistake = next((mistake for mistake in studied.review.mistakes if mistake.index == event), None)
    if mistake is None:
        raise tokens.unknown_button()
    await deck.keep(store, exchange.actor, mistake, mistake.seat == studied.own_seat)
    await exchange.note(exchange.t.text("It is among your puzzles now. See /puzzle."))


async def _load(exchange: Exchange, store: Store, door: StudyDoor, review_id: int) -> "ReviewPages":
    row = await reviews.finished(store, exchange.actor.id, exchange.chat, review_id)
    return await ReviewPages.load(store, row, exchange.actor.id, await exchange.look(store), door)


@dataclass(frozen=True)
class ReviewPages:
    """As one player's menu."""

    studied: Studied
    owner: str
    look: Look
    whose: int
    board_row: Keyboard
    """The way to the web board, where there is one."""

    @classmethod
    async def load(cls, store: Store, row: ReviewRow, owner: str, look: Look, door: StudyDoor) -> "ReviewPages":
        studied = await studied_by(store, owner, row, look.t)
        whose = 0 if studied.against_computer else _BOTH
        # Another's match is read only in its own community, which a page cannot show that it is in.
        is_own = row.owner is not None or studied.own_seat is not None
        buttons = door.buttons(look.t("Step through the match"), owner, studies.review_name(row.id))
        return cls(studied, owner, look, whose, (buttons,) if buttons and is_own else ())

    async def summary(self) -> Screen:
        t = self.look.t
        text = summary_text(self.studied.review, self.studied.variant, self.studied.names, t)
        rows: Keyboard = ((self._to(t("Worst errors ▶"), 1, "next", Tone.MAIN),),) if self._mistakes else ()
        rows += self._filters() + self.board_row
        if self.studied.slips:
            whole = lines(text, "", *slip_pages(self.studied.slips, t))
            text = whole if advice.fits(whole) else lines(text, "", slips_heading(self.studied.slips, t))
            if text is not whole:
                rows += ((Button(t("Show the slips"), SLIPS_PAGE(self.owner, self.studied.id, 0, "next")),),)
        return await self._with_graph(text, rows)

    async def slips_page(self, page: int) -> Screen:
        t = self.look.t
        pages = slip_pages(self.studied.slips, t)
        if page >= len(pages):
            return await self.summary()
        back = Button("◀", SLIPS_PAGE(self.owner, self.studied.id, max(page - 1, 0), "back"))
        onward = Button("▶", SLIPS_PAGE(self.owner, self.studied.id, page + 1, "next"), Tone.MAIN)
        row = (*[back] * (page > 0), self._to(t("Summary"), 0, "summary"), *[onward] * (page + 1 < len(pages)))
        return await self._with_graph(pages[page], (row,))

    async def error(self, page: int, *, as_played: bool = False) -> Screen:
        """Counted from 1. One board shows the best play, or the one that was made, so that the words stay in sight."""
        t, mistakes = self.look.t, self._mistakes
        if not 0 < page <= len(mistakes):
            return await self.summary()
        mistake = mistakes[page - 1]
        scene = advice.decision_scene(mistake.match, self.look, mistake.best, self.studied.plates)
        if as_played and isinstance(mistake.made, Played):
            scene = advice.played_scene(mistake.match, self.look, mistake.made, self.studied.plates)
        paging = (self._to("◀", page - 1, "back"), self._to(t("Summary"), 0, "summary"))
        rows: Keyboard = ((*paging, self._to("▶", page + 1, "next", Tone.MAIN)) if page < len(mistakes) else paging,)
        extras = [Button(t("Keep as a puzzle"), KEEP(self.owner, self.studied.id, mistake.index))]
        if isinstance(mistake.made, Played):
            scene = replace(scene, note=t("As played") if as_played else t("The best play"))
            label, shown = (t("Show the best play"), "best") if as_played else (t("Show it as played"), _AS_PLAYED)
            extras.insert(0, self._to(label, page, shown))
        text = await in_thread(mistake_text, mistake, self.studied.names[mistake.seat], page, len(mistakes), t)
        return Screen(
            text, (*rows, tuple(extras), *self._filters()), await board_picture(scene, self.studied.variant, t)
        )

    @property
    def _mistakes(self) -> tuple[Mistake, ...]:
        return self._mistakes_of(self.whose)

    def _mistakes_of(self, whose: int) -> tuple[Mistake, ...]:
        return self.studied.review.mistakes if whose == _BOTH else self.studied.review.mistakes_of(whose)

    def _filters(self) -> Keyboard:
        """The other lists of errors that there are to see."""
        t = self.look.t
        row = tuple(
            Button(label, ERROR_PAGE(self.owner, self.studied.id, whose, 1, "whose"))
            for whose, label in (self.studied.filters(t) | {_BOTH: t("Both players")}).items()
            if whose != self.whose and self._mistakes_of(whose)
        )
        return (row,) if row else ()

    def _to(self, label: str, page: int, name: str, tone: Tone = Tone.PLAIN) -> Button:
        return Button(label, ERROR_PAGE(self.owner, self.studied.id, self.whose, page, name), tone)

    async def _with_graph(self, text: Text, rows: Keyboard) -> Screen:
        t = self.look.t
        graph = await in_thread(
            draw_chances_graph, self.studied.review.chances, self.studied.plates, t("Winning chances"), self.look.theme
        )
        return Screen(text, rows, Picture(graph, t("A graph of the winning chances through the match.")))
