"""A finished review: its summary, and a page for each of its worst errors."""

from dataclasses import dataclass

from bot.computer import Mistake, Review
from bot.engine import Played, Variant, format_position
from bot.formats import has_ids, write_xgid
from bot.i18n.text import Text, bold, code, joined, lines, user_text
from bot.play import reviews
from bot.play.reviews import ReviewRow
from bot.play.store import Store
from bot.presentation.alt_text import describe
from bot.presentation.board import board_picture
from bot.presentation.phrases import DISCS, dice_text, seat_names
from bot.presentation.review import action_text, rate_figure, rate_text
from bot.presentation.scenes import Look, position_scene, with_arrows
from bot.presentation.screen import Button, Keyboard, Picture, Screen, Tone
from bot.runtime.threads import in_thread
from renderer import Scene, draw_chances_graph, draw_comparison

from ..exchange import Exchange
from ..registry import button
from ..tokens import Verb

REVIEW_PAGE = Verb("page", "nnw", owned=True)


@button(REVIEW_PAGE)
async def turn_page(exchange: Exchange, review_id: int, page: int, pressed: str, *, store: Store) -> None:
    """`pressed` only keeps two buttons that lead to the same page apart."""
    row = await reviews.finished(store, exchange.actor.id, review_id)
    pages = await ReviewPages.load(store, row, exchange.actor.id, await exchange.look(store))
    await exchange.update(await pages.screen(page))


@dataclass(frozen=True)
class ReviewPages:
    """A finished review as one player's menu. Page 0 is the summary."""

    review_id: int
    review: Review
    variant: Variant
    names: tuple[str, str]
    owner: str
    look: Look

    @classmethod
    async def load(cls, store: Store, row: ReviewRow, owner: str, look: Look) -> "ReviewPages":
        if row.match_id:
            stored = await store.load(row.match_id)
            variant, names = stored.match.variant, seat_names(stored, look.t)
        else:
            record = await reviews.record_of(store, row)
            variant, names = record.start.variant, record.names
        return cls(row.id, Review.from_json(row.result or ""), variant, names, owner, look)

    async def screen(self, page: int) -> Screen:
        if 0 < page <= len(self.review.mistakes):
            return await self._mistake(page, self.review.mistakes[page - 1])
        t, review = self.look.t, self.review
        title = t("Winning chances")
        graph = await in_thread(draw_chances_graph, review.chances, self.names, title, self.look.theme)
        text = lines(
            bold(t("Review: {game}", game=t(self.variant.title))),
            None if review.finished else t("The match stops before its end."),
            *(line for seat in (0, 1) for line in ("", self._performance(seat))),
            None if review.mistakes else lines("", t("No errors were found.")),
        )
        return Screen(text, self._buttons(0), Picture(graph, t("A graph of the winning chances through the match.")))

    def _performance(self, seat: int) -> Text:
        t, played = self.look.t, self.review.players[seat]
        cube = t("cube: {rate}", rate=rate_figure(self.variant, played.cube_rate)) if self.variant.has_cube else None
        return lines(
            joined(
                DISCS[seat], user_text(self.names[seat]), bold(rate_text(self.variant, [played.loss_per_decision], t))
            ),
            joined(
                t("checker play: {rate}", rate=rate_figure(self.variant, played.play_rate)),
                cube,
                t("luck: {luck}", luck=f"{played.luck:+.2f}"),
                by=" · ",
            ),
            joined(
                t.plural("{n} decision", "{n} decisions", played.decisions),
                t.plural("{n} error", "{n} errors", played.errors),
                t.plural("{n} blunder", "{n} blunders", played.blunders),
                by=" · ",
            ),
        )

    async def _mistake(self, page: int, mistake: Mistake) -> Screen:
        t, match, seat = self.look.t, mistake.match, mistake.seat
        scene = position_scene(match, self.look, self.names, viewer=seat)
        made = t("Played: {action}", action=action_text(mistake.made, t))
        best = t("Best: {action}", action=action_text(mistake.best, t))
        if isinstance(mistake.made, Played) and isinstance(mistake.best, Played):
            pair = ((_showing(scene, mistake.made), made), (_showing(scene, mistake.best), best))
            picture = Picture(await in_thread(draw_comparison, *pair), describe(scene, self.variant, t))
        else:
            picture = await board_picture(scene, self.variant, t)
        text = lines(
            bold(t("Error {page} of {pages}", page=page, pages=len(self.review.mistakes))),
            joined(
                joined(DISCS[seat], user_text(self.names[seat])),
                t("game {game}, move {move}", game=mistake.game, move=mistake.move),
                dice_text(match.game.dice) if match.game.dice else None,
                by=" · ",
            ),
            made,
            best,
            t("Equity lost: {loss}", loss=f"{mistake.loss:.3f}"),
            code(write_xgid(match) if has_ids(self.variant) else format_position(match.game.position)),
        )
        return Screen(text, self._buttons(page), picture)

    def _buttons(self, page: int) -> Keyboard:
        t = self.look.t

        def to(label: str, target: int, name: str, tone: Tone = Tone.PLAIN) -> Button:
            return Button(label, REVIEW_PAGE(self.owner, self.review_id, target, name), tone)

        if page == 0:
            return ((to(t("Worst errors ▶"), 1, "next", Tone.MAIN),),) if self.review.mistakes else ()
        row = (to("◀", page - 1, "back"), to(t("Summary"), 0, "summary"))
        return ((*row, to("▶", page + 1, "next", Tone.MAIN)) if page < len(self.review.mistakes) else row,)


def _showing(scene: Scene, play: Played) -> Scene:
    return with_arrows(scene, play.seat, play.steps, "hint")
