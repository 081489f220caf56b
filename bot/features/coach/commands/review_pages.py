"""A finished review as a menu: its summary, its file's slips, and a page for each of its worst errors."""

from dataclasses import dataclass, replace

from bot.computer import Mistake
from bot.core.store import Store
from bot.core.tasks import in_thread
from bot.engine import Played
from bot.features.coach.actions import reviews
from bot.features.coach.actions.reviews import ReviewRow
from bot.features.coach.model import ViewedReview, review_name
from bot.features.coach.screens import advice
from bot.features.coach.screens.review import mistake_text, slip_pages, slips_heading, summary_text
from bot.features.match.screens.board import board_picture
from bot.i18n.text import Text, lines
from bot.messaging import registry
from bot.messaging.appearance import Appearance
from bot.messaging.context import Context
from bot.messaging.registry import ButtonType, button
from bot.messaging.screen import Button, Keyboard, Picture, Screen, Tone
from renderer import draw_chances_graph

from .study import StudyDoor

# The last field keeps apart two buttons that lead to the same page.
REVIEW_PAGE = ButtonType("page", "nnw", owned=True)
"""Pages through both players' errors. It is only on messages that are already posted."""
ERROR_PAGE = ButtonType("errors", "nnnw", owned=True)
SLIPS_PAGE = ButtonType("slips", "nnw", owned=True)
KEEP = ButtonType("keep-error", "nn", owned=True)

_BOTH = 2
"""In place of the seat whose errors are shown."""
_AS_PLAYED = "played"


@button(REVIEW_PAGE)
async def turn_old_page(
    ctx: Context, review_id: int, page: int, pressed: str, *, store: Store, door: StudyDoor
) -> None:
    await turn_page(ctx, review_id, _BOTH, page, pressed, store=store, door=door)


@button(ERROR_PAGE)
async def turn_page(
    ctx: Context, review_id: int, whose: int, page: int, pressed: str, *, store: Store, door: StudyDoor
) -> None:
    if whose > _BOTH:
        raise registry.unknown_button()
    pages = replace(await load_pages(ctx, store, door, review_id), whose=whose)
    await ctx.update(await pages.error(page, as_played=pressed == _AS_PLAYED))


@button(SLIPS_PAGE)
async def turn_slips(ctx: Context, review_id: int, page: int, pressed: str, *, store: Store, door: StudyDoor) -> None:
    await ctx.update(await (await load_pages(ctx, store, door, review_id)).slips_page(page))


async def load_pages(ctx: Context, store: Store, door: StudyDoor, review_id: int) -> "ReviewPages":
    """The pages of a finished review. Refuses one that the actor may not read here."""
    row = await reviews.finished(store, ctx.actor.id, ctx.chat, review_id)
    return await pages_of(store, row, ctx.actor.id, await ctx.appearance(store), door)


async def pages_of(store: Store, row: ReviewRow, player: str, appearance: Appearance, door: StudyDoor) -> "ReviewPages":
    viewed = await reviews.viewed_by(store, player, row, appearance.t)
    # Another's match is read only in its own community, which a page cannot show that it is in.
    is_own = row.owner is not None or viewed.own_seat is not None
    buttons = door.buttons(appearance.t("Step through the match"), player, review_name(row.id))
    whose = 0 if viewed.against_computer else _BOTH
    return ReviewPages(viewed, player, appearance, whose, (buttons,) if buttons and is_own else ())


@dataclass(frozen=True)
class ReviewPages:
    """The pages of one player's menu of a review, showing the errors of the seat `whose`, or of `BOTH`."""

    viewed: ViewedReview
    owner: str
    appearance: Appearance
    whose: int
    board_row: Keyboard
    """The way to the web board, where there is one."""

    async def summary(self) -> Screen:
        t = self.appearance.t
        text = summary_text(self.viewed.review, self.viewed.variant, self.viewed.names, t)
        rows: Keyboard = ((self._to(t("Worst errors ▶"), 1, "next", Tone.MAIN),),) if self._mistakes else ()
        rows += self._filters() + self.board_row
        if self.viewed.slips:
            whole = lines(text, "", *slip_pages(self.viewed.slips, t))
            text = whole if advice.fits(whole) else lines(text, "", slips_heading(self.viewed.slips, t))
            if text is not whole:
                rows += ((Button(t("Show the slips"), SLIPS_PAGE(self.owner, self.viewed.id, 0, "next")),),)
        return await self._with_graph(text, rows)

    async def slips_page(self, page: int) -> Screen:
        t = self.appearance.t
        pages = slip_pages(self.viewed.slips, t)
        if page >= len(pages):
            return await self.summary()
        back = Button("◀", SLIPS_PAGE(self.owner, self.viewed.id, max(page - 1, 0), "back"))
        onward = Button("▶", SLIPS_PAGE(self.owner, self.viewed.id, page + 1, "next"), Tone.MAIN)
        row = (*[back] * (page > 0), self._to(t("Summary"), 0, "summary"), *[onward] * (page + 1 < len(pages)))
        return await self._with_graph(pages[page], (row,))

    async def error(self, page: int, *, as_played: bool = False) -> Screen:
        """The page of an error, counted from 1, whose board shows the best play or the one that was made."""
        t, mistakes = self.appearance.t, self._mistakes
        if not 0 < page <= len(mistakes):
            return await self.summary()
        mistake = mistakes[page - 1]
        scene = advice.decision_scene(mistake.match, self.appearance, mistake.best, self.viewed.plates)
        if as_played and isinstance(mistake.made, Played):
            scene = advice.played_scene(mistake.match, self.appearance, mistake.made, self.viewed.plates)
        paging = (self._to("◀", page - 1, "back"), self._to(t("Summary"), 0, "summary"))
        rows: Keyboard = ((*paging, self._to("▶", page + 1, "next", Tone.MAIN)) if page < len(mistakes) else paging,)
        extras = [Button(t("Keep as a puzzle"), KEEP(self.owner, self.viewed.id, mistake.index))]
        if isinstance(mistake.made, Played):
            scene = replace(scene, note=t("As played") if as_played else t("The best play"))
            label, shown = (t("Show the best play"), "best") if as_played else (t("Show it as played"), _AS_PLAYED)
            extras.insert(0, self._to(label, page, shown))
        text = await in_thread(mistake_text, mistake, self.viewed.names[mistake.seat], page, len(mistakes), t)
        return Screen(
            text, (*rows, tuple(extras), *self._filters()), await board_picture(scene, self.viewed.variant, t)
        )

    @property
    def _mistakes(self) -> tuple[Mistake, ...]:
        return self._mistakes_of(self.whose)

    def _mistakes_of(self, whose: int) -> tuple[Mistake, ...]:
        return self.viewed.review.mistakes if whose == _BOTH else self.viewed.review.mistakes_of(whose)

    def _filters(self) -> Keyboard:
        """Buttons for the other lists of errors that there are to see."""
        t = self.appearance.t
        row = tuple(
            Button(label, ERROR_PAGE(self.owner, self.viewed.id, whose, 1, "whose"))
            for whose, label in (self.viewed.filters(t) | {_BOTH: t("Both players")}).items()
            if whose != self.whose and self._mistakes_of(whose)
        )
        return (row,) if row else ()

    def _to(self, label: str, page: int, name: str, tone: Tone = Tone.PLAIN) -> Button:
        return Button(label, ERROR_PAGE(self.owner, self.viewed.id, self.whose, page, name), tone)

    async def _with_graph(self, text: Text, rows: Keyboard) -> Screen:
        t = self.appearance.t
        graph = await in_thread(
            draw_chances_graph,
            self.viewed.review.chances,
            self.viewed.plates,
            t("Winning chances"),
            self.appearance.theme,
        )
        return Screen(text, rows, Picture(graph, t("A graph of the winning chances through the match.")))
