"""A finished review as a menu: its summary, its file's slips, and a page for each of its worst errors."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

from bot.computer import Engine, Mistake, Performance, Review
from bot.computer.review import BLUNDER, ERROR, PR_SCALE
from bot.core.tasks import in_thread
from bot.engine import Match, Played, Refusal, Variant
from bot.engine.errors import N_
from bot.features.coach.model import ViewedReview
from bot.features.coach.model.positions import position_code
from bot.features.match.screens.board import board_picture
from bot.features.match.screens.phrases import DISCS, dice_text, length_text, winner_text
from bot.formats import has_ids, write_position
from bot.i18n.language import Language
from bot.i18n.text import Text, bold, code, joined, lines, user_text
from bot.messaging.appearance import Appearance
from bot.messaging.registry import ButtonType
from bot.messaging.screen import Button, Keyboard, Picture, Screen, Tone
from renderer import draw_chances_graph

from . import advice
from .advice import action_text

TELLING_DECISIONS = 10
"""The fewest decisions whose rate earns a class."""
_CLASSES = (
    (5, N_("world class")),
    (7.5, N_("expert")),
    (12.5, N_("advanced")),
    (17.5, N_("intermediate")),
    (22.5, N_("casual")),
)
"""Each with the PR that it stays under."""

_PROGRESS_CELLS = 10
ERROR_PAGE = ButtonType("errors", "nnnw", owned=True)
SLIPS_PAGE = ButtonType("slips", "nnw", owned=True)
UPLOAD = ButtonType("upload", "nw", owned=True)
KEEP = ButtonType("keep-error", "nn", owned=True)

BOTH = 2
"""In place of the seat whose errors are shown."""
AS_PLAYED = "played"
NEW_MESSAGE = "new"
"""In the last field of a button under a picture, which an edit cannot take away."""


def rate_text(variant: Variant, rates: Sequence[float], t: Language, *, few: bool = False) -> str:
    """A series of losses per decision, with their name. Only backgammon's, as in other programs, are called PR."""
    figures = " → ".join(
        [*(bare_figure(variant, rate) for rate in rates[:-1]), rate_figure(variant, rates[-1], t, few=few)]
    )
    if has_ids(variant):
        return f"PR {figures}"
    return t("loss per decision {figures}, by this bot's network", figures=figures)


def rate_figure(variant: Variant, rate: float, t: Language, *, few: bool = False) -> str:
    """A loss per decision, with its class where players have a scale. `few` decisions earn no class."""
    figure = bare_figure(variant, rate)
    if not has_ids(variant):
        return figure
    word = next((word for limit, word in _CLASSES if float(figure) < limit), N_("beginner"))
    return f"{figure} ({t('too few to judge') if few else t(word)})"


def bare_figure(variant: Variant, rate: float) -> str:
    return f"{rate * PR_SCALE:.1f}" if has_ids(variant) else f"{rate:.3f}"


def progress_bar(share: float) -> str:
    return ("▰" * int(_PROGRESS_CELLS * share)).ljust(_PROGRESS_CELLS, "▱")


def progress_text(share: float, t: Language) -> Text:
    return t.text("Reviewing the match… {bar} {share}", bar=progress_bar(share), share=t.percent(share))


def summary_text(review: Review, variant: Variant, names: tuple[str, str], t: Language) -> Text:
    players = (_performance(variant, seat, names[seat], review.players[seat], t) for seat in (0, 1))
    heading = lines(
        bold(t("Review: {game}", game=t(variant.title))),
        _outcome(review.last, names, t) if review.last else None,
        None if review.finished else t("The match stops before its end."),
    )
    if not any(player.decisions for player in review.players):
        return lines(heading, "", t("Neither player had a choice to make, so there is nothing to judge."))
    return lines(
        heading,
        *(lines("", player) for player in players),
        "",
        None if review.mistakes else t("No errors were found."),
        t("PR, the performance rating, measures errors: 0 is perfect play.")
        if review.has_pr
        else t("The lower the loss, the better the play."),
        t("Luck is what the dice gave or took, in points."),
        t("Judged by nardbot's own network.") if review.has_pr and review.engine is not Engine.SAGE else None,
    )


def rates_text(review: Review, variant: Variant, names: tuple[str, str], t: Language) -> Text:
    """Each player's rate and luck, in a line for the match's result."""
    return lines(
        *(
            joined(
                joined(disc, user_text(name)),
                _named_rate(variant, played, t),
                t("luck: {luck}", luck=f"{played.luck:+z.2f}"),
                by=" · ",
            )
            for disc, name, played in zip(DISCS, names, review.players, strict=True)
            if played.decisions
        )
    )


def _named_rate(variant: Variant, played: Performance, t: Language) -> str:
    rate = rate_text(variant, [played.loss_per_decision], t, few=played.decisions < TELLING_DECISIONS)
    return t("error rate: {rate}", rate=rate) if has_ids(variant) else rate


def _outcome(last: Match, names: tuple[str, str], t: Language) -> Text:
    """The result or last score, by which a reader can tell that a file was read rightly."""
    # Only other programs' formats have an unlimited cube, and in them a match of no length is a session.
    is_session = not last.length and (last.money or last.number > 1 or last.jacoby or last.unlimited_cube)
    length = length_text(last.length, t, money=is_session)
    if last.is_over and (last.money or not is_session):
        return joined(winner_text(last, names, t), length, by=" · ")
    score = joined(user_text(names[0]), bold(f"{last.score[0]} : {last.score[1]}"), user_text(names[1]))
    return joined(score, length, by=" · ")


def _performance(variant: Variant, seat: int, name: str, played: Performance, t: Language) -> Text:
    """One player's error rates, luck and counts."""
    few, few_plays, few_cubes = (
        count < TELLING_DECISIONS for count in (played.decisions, played.play_decisions, played.cube_decisions)
    )
    rate = bold(rate_text(variant, [played.loss_per_decision], t, few=few)) if played.decisions else None
    plays = t("checker play: {rate}", rate=rate_figure(variant, played.play_rate, t, few=few_plays))
    cube = t("cube: {rate}", rate=rate_figure(variant, played.cube_rate, t, few=few_cubes))
    return lines(
        joined(DISCS[seat], user_text(name), rate),
        joined(
            *((plays, cube) if played.play_decisions and played.cube_decisions else ()),
            t("luck: {luck}", luck=f"{played.luck:+z.2f}"),
            by=" · ",
        ),
        joined(
            t.plural("{n} decision", "{n} decisions", played.decisions),
            t.plural("{n} error", "{n} errors", played.errors),
            t.plural("{n} blunder", "{n} blunders", played.blunders),
            by=" · ",
        ),
    )


def slips_heading(slips: Sequence[Refusal], t: Language) -> Text:
    return joined(bold(t.plural("The file has {n} slip.", "The file has {n} slips.", len(slips))))


def slip_pages(slips: Sequence[Refusal], t: Language) -> list[Text]:
    """Every slip, with as many to a page as fit."""
    return paged(slips_heading(slips, t), map(t.refusal, slips))


def paged(heading: Text, items: Iterable[Text]) -> list[Text]:
    """A list on as many pages as it needs, each under the heading."""
    pages = list[Text]()
    for item in items:
        line = joined("•", item)
        if pages and advice.fits(longer := lines(pages[-1], line)):
            pages[-1] = longer
        else:
            pages.append(lines(heading, line))
    return pages


def mistake_text(mistake: Mistake, name: str, page: int, pages: int, t: Language) -> Text:
    match = mistake.match
    heading = lines(
        bold(t("Error {page} of {pages}", page=page, pages=pages)),
        joined(
            joined(DISCS[mistake.seat], user_text(name)),
            t("game {game}, move {move}", game=mistake.game, move=mistake.move),
            dice_text(match.game.dice) if match.game.dice else None,
            by=" · ",
        ),
        advice.stakes_text(match, t),
        "",
        t("Played: {action}", action=action_text(mistake.made, t)),
        correction_text(mistake, t),
    )
    return advice.first_that_fits(
        lines(heading, figures_text(mistake, count, t), "", code(write_position(match)))
        for count in range(len(mistake.candidates), -1, -1)
    )


def correction_text(mistake: Mistake, t: Language) -> Text:
    """What was best, by how much, and why."""
    match, made, best = mistake.match, mistake.made, mistake.best
    why = ""
    if isinstance(made, Played) and isinstance(best, Played) and mistake.loss > ERROR:
        why = advice.reasons_text(match, mistake.played or made, next(iter(mistake.candidates), best), t)
    loss = t("Equity lost: {loss}", loss=f"{mistake.loss:.3f}")
    return lines(
        t("Best: {action}", action=advice.cube_verdict(match, best, mistake.cube, t)),
        joined(loss, t("a blunder") if mistake.loss > BLUNDER else None, by=t.comma),
        t("Why the best? {reasons}", reasons=why) if why else None,
    )


def figures_text(mistake: Mistake, count: int, t: Language) -> Text | None:
    """A mistake's three cube equities, or this many candidate plays. An older stored review has neither."""
    match, candidates = mistake.match, mistake.candidates[:count]
    if mistake.cube:
        return lines("", advice.cube_text(match, mistake.cube, t))
    return lines("", advice.plays_text(match, candidates, t, mistake.played)) if candidates else None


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
        if self.viewed.is_file:
            label = t("✓ Counts in my progress") if self.viewed.is_counted else t("Count in my progress")
            rows += ((Button(label, UPLOAD(self.owner, self.viewed.id, NEW_MESSAGE)),),)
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
        extras.append(Button(t("Analyse"), advice.HINT_AT(self.owner, position_code(mistake.match), 0)))
        if isinstance(mistake.made, Played):
            scene = replace(scene, note=t("As played") if as_played else t("The best play"))
            label, shown = (t("Show the best play"), "best") if as_played else (t("Show it as played"), AS_PLAYED)
            extras.insert(0, self._to(label, page, shown))
        text = await in_thread(mistake_text, mistake, self.viewed.names[mistake.seat], page, len(mistakes), t)
        return Screen(
            text, (*rows, tuple(extras), *self._filters()), await board_picture(scene, self.viewed.variant, t)
        )

    @property
    def _mistakes(self) -> tuple[Mistake, ...]:
        return self._mistakes_of(self.whose)

    def _mistakes_of(self, whose: int) -> tuple[Mistake, ...]:
        return self.viewed.review.mistakes if whose == BOTH else self.viewed.review.mistakes_of(whose)

    def _filters(self) -> Keyboard:
        """Buttons for the other lists of errors that there are to see."""
        t = self.appearance.t
        row = tuple(
            Button(label, ERROR_PAGE(self.owner, self.viewed.id, whose, 1, "whose"))
            for whose, label in (self.viewed.filters(t) | {BOTH: t("Both players")}).items()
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
