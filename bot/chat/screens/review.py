"""A review's summary, and a page for each of its worst errors."""

from collections.abc import Sequence
from dataclasses import dataclass

from bot.computer import Mistake, Review
from bot.engine import Doubled, Event, Passed, Played, Took, Variant, format_play, format_position
from bot.formats import has_ids, write_xgid
from bot.play import reviewing
from bot.play.club import Club
from renderer import Scene, draw_chances_graph, draw_comparison
from storage.reviews import ReviewRow

from .. import tokens
from ..background import Background
from ..language import Language
from ..scenes import Look, position_scene, with_arrows
from ..screen import Button, Picture, Rows, Screen, Text, Tone
from .alt_text import describe
from .board import board_picture
from .phrases import DISCS, bold, code, dice_text, joined, lines, seat_names, user_text

_PR_SCALE = 500


def action_text(action: Event | None, t: Language) -> str:
    match action:
        case Played(_, steps):
            return format_play(steps) or t("no move")
        case Doubled():
            return t("double")
        case Took():
            return t("take")
        case Passed():
            return t("pass")
    return t("no double")


def rate_text(variant: Variant, rates: Sequence[float], t: Language) -> str:
    """Losses per decision, under their name. Only backgammon's, which other programs share, may be called PR."""
    figures = " → ".join(_figure(variant, rate) for rate in rates)
    if has_ids(variant):
        return f"PR {figures}"
    return t("loss per decision {figures}, by this bot's network", figures=figures)


def _figure(variant: Variant, rate: float) -> str:
    return f"{rate * _PR_SCALE:.1f}" if has_ids(variant) else f"{rate:.3f}"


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
    async def load(cls, club: Club, row: ReviewRow, owner: str, look: Look) -> "ReviewPages":
        if row.match_id:
            table = await club.load(row.match_id)
            variant, names = table.match.variant, seat_names(table, look.t)
        else:
            record = await reviewing.record_of(club, row)
            variant, names = record.start.variant, record.names
        return cls(row.id, Review.from_json(row.result or ""), variant, names, owner, look)

    async def screen(self, page: int, background: Background) -> Screen:
        if 0 < page <= len(self.review.mistakes):
            return await self._mistake(page, self.review.mistakes[page - 1], background)
        t, review = self.look.t, self.review
        title = t("Winning chances")
        graph = await background.quick(draw_chances_graph, review.chances, self.names, title, self.look.theme)
        text = lines(
            bold(t("Review: {game}", game=t(self.variant.title))),
            None if review.finished else t("The match stops before its end."),
            *(line for seat in (0, 1) for line in ("", self._performance(seat))),
            None if review.mistakes else lines("", t("No errors were found.")),
        )
        return Screen(text, self._buttons(0), Picture(graph, t("A graph of the winning chances through the match.")))

    def _performance(self, seat: int) -> Text:
        t, played = self.look.t, self.review.players[seat]
        cube = t("cube: {rate}", rate=_figure(self.variant, played.cube_rate)) if self.variant.has_cube else None
        return lines(
            joined(
                DISCS[seat], user_text(self.names[seat]), bold(rate_text(self.variant, [played.loss_per_decision], t))
            ),
            joined(
                t("checker play: {rate}", rate=_figure(self.variant, played.play_rate)),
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

    async def _mistake(self, page: int, mistake: Mistake, background: Background) -> Screen:
        t, match, seat = self.look.t, mistake.match, mistake.seat
        scene = position_scene(match, self.look, self.names, viewer=seat)
        made = t("Played: {action}", action=action_text(mistake.made, t))
        best = t("Best: {action}", action=action_text(mistake.best, t))
        if isinstance(mistake.made, Played) and isinstance(mistake.best, Played):
            pair = ((_showing(scene, mistake.made), made), (_showing(scene, mistake.best), best))
            picture = Picture(await background.quick(draw_comparison, *pair), describe(scene, self.variant, t))
        else:
            picture = await board_picture(scene, self.variant, t, background)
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

    def _buttons(self, page: int) -> Rows:
        t = self.look.t

        def to(label: str, target: int, name: str, tone: Tone = Tone.PLAIN) -> Button:
            return Button(label, tokens.REVIEW_PAGE(self.owner, self.review_id, target, name), tone)

        if page == 0:
            return ((to(t("Worst errors ▶"), 1, "next", Tone.MAIN),),) if self.review.mistakes else ()
        row = (to("◀", page - 1, "back"), to(t("Summary"), 0, "summary"))
        return ((*row, to("▶", page + 1, "next", Tone.MAIN)) if page < len(self.review.mistakes) else row,)


def _showing(scene: Scene, play: Played) -> Scene:
    return with_arrows(scene, play.seat, play.steps, "hint")
