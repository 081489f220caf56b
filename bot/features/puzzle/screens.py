"""A puzzle's screens: the question, the verdict, and a group's daily puzzle and its result."""

from collections import Counter
from collections.abc import Callable
from typing import NamedTuple

from bot.core.tasks import in_thread
from bot.engine import Match, Phase, format_play
from bot.engine.errors import N_
from bot.engine.referee import current_stage
from bot.features.coach.screens import advice
from bot.features.coach.screens.advice import action_text, decision_scene
from bot.features.coach.screens.progress import DRILL
from bot.features.match.model.snapshot import steps_word
from bot.features.match.screens.board import board_picture
from bot.features.match.screens.buttons import MoveTokens, move_buttons
from bot.features.match.screens.phrases import dice_text
from bot.features.match.screens.scenes import with_arrows, with_marks
from bot.formats import write_position
from bot.i18n.language import Language
from bot.i18n.text import Span, Text, bold, code, joined, lines, user_text
from bot.messaging.appearance import Appearance
from bot.messaging.registry import ButtonType
from bot.messaging.screen import Button, Keyboard, Screen, Tone
from storage.puzzles import DailyRow

from . import model
from .actions.deck import PuzzleRow
from .model import QUIET_DAYS, Answered, DailyResult, match_of

_PLAYS_SHOWN = 3
_MOST_NAMES = 20
NEXT = ButtonType("puzzle", "w", owned=True)

OPEN_DAILY = ButtonType("daily", "w")


def heading_text(puzzle: PuzzleRow, t: Language) -> Text:
    if puzzle.blunder is None:
        title = t("🧩 Puzzle")
    elif puzzle.is_own or puzzle.is_own is None:
        title = t("🧩 Puzzle, from a match of yours")
    else:
        title = t("🧩 Puzzle, from a review")
    return joined(bold(title), t("once more") if puzzle.answers else None, by=" · ")


def question_text(match: Match, t: Language, picked: int | None = None) -> Text:
    """The stakes, what is asked, and how far the answer has come."""
    game = match.game
    side = t("You are ⚫ Black.") if game.to_act else t("You are ⚪ White.")
    if game.phase is Phase.ROLL:
        task = t.text("Roll, or double first?")
    elif game.phase is Phase.BEAVERED:
        task = t.text("Your double is beavered. Take or pass?")
    elif game.dice is None:
        task = t.text("You are doubled. Take or pass?")
    else:
        task = t.text("What is the best play for {dice}?", dice=bold(dice_text(game.dice)))
    progress = None
    if picked is not None:
        progress = t("Now choose where that checker goes.")
    elif game.steps and match.tree.is_complete(current_stage(match)):
        progress = t("{play}: press Done.", play=t.play(format_play(game.steps)))
    elif game.steps:
        progress = t("So far: {play}.", play=t.play(format_play(game.steps)))
    return lines(advice.stakes_text(match, t), "", joined(side, task), progress)


def cube_choices(match: Match, t: Language) -> list[tuple[str, str]]:
    """Each answer's label and word."""
    if match.game.phase is Phase.ROLL:
        return [(t("Roll"), model.ROLL), (t("cube|Double"), "double")]
    return [(t("cube|Take"), "take"), (t("cube|Pass"), "pass"), *[(t("Beaver"), "beaver")] * match.may_beaver]


def verdict_text(answered: Answered, t: Language, match: Match | None = None, tally: str | None = None) -> Text:
    """Whether the answer was right, what was best and why. Finding reasons is slow, so call it in a thread.

    A group's question gives its own `match`, and the `tally` of its answers.
    """
    puzzle, verdict, days = answered
    gave_up = puzzle.last_answer is None
    match, hint = match or match_of(puzzle), verdict.hint
    best = advice.cube_verdict(match, hint.best, hint.cube, t)
    mine = t("Your answer: {action}", action=action_text(verdict.made, t))
    if gave_up:
        heading = [t("The answer")]
    elif not verdict.loss:
        heading = [t("✅ Right!")]
    elif verdict.is_right:
        heading = [t("✅ Close enough."), mine]
    else:
        heading = [t("❌ Not the best: it loses {loss} in equity.", loss=f"{verdict.loss:.3f}"), mine]
    blunder = None if puzzle.blunder is None else model.action_in(match, puzzle.blunder)
    chosen = N_("In the match you chose: {action}") if puzzle.is_own else N_("Played in the match: {action}")
    why = ""
    if len(hint.plays) > 1:
        # Against what the player chose: now, or in the match. Failing that, against the second best.
        rivals = (verdict.played, model.judge(match, hint, blunder).played if blunder else None, hint.plays[1])
        rival = next(ranked for ranked in rivals if ranked and ranked != hint.plays[0])
        why = advice.why_not_text(match, rival, hint.plays[0], t)
    top = lines(
        bold(heading[0]),
        *heading[1:],
        t("Best: {action}", action=best),
        why or None,
        None if puzzle.blunder is None else t(chosen, action=action_text(blunder, t)),
        t.plural("It comes back in {n} day.", "It comes back in {n} days.", days) if days else None,
        t("You have learnt this one.") if puzzle.due_at is None and puzzle.streak > 1 else None,
        tally,
        "",
    )

    def figures(count: int) -> Text:
        if hint.cube:
            return advice.cube_text(match, hint.cube, t)
        return advice.plays_text(match, hint.plays[:count], t, None if gave_up else verdict.played)

    counts = range(_PLAYS_SHOWN, 0, -1)
    return advice.first_that_fits(lines(top, figures(count), "", code(write_position(match))) for count in counts)


def result_text(result: DailyResult, t: Language) -> Text:
    """A daily puzzle's answer and its votes. Only those who were right are named."""
    daily, match = result.daily, match_of(result.daily)
    why = advice.why_not_text(match, result.second, result.best, t)
    solvers = [user_text(name) for name, _, loss in result.answers if model.is_right(loss)]
    tally = Counter(word for _, word, _ in result.answers).most_common(_PLAYS_SHOWN)
    votes = [f"{action_text(model.action_in(match, word), t)} × {count}" for word, count in tally]
    stopped = None
    if daily.quiet_days >= QUIET_DAYS:
        stopped = t.text("Nobody has answered for a week, so I have stopped. An admin can send /puzzle daily.")

    def with_names(count: int) -> Text:
        right = t("{right} of {all} got it right.", right=len(solvers), all=len(result.answers))
        names = joined(*solvers[:count], "…" if len(solvers) > count else None, by=t.comma)
        return lines(
            bold(t("The daily puzzle's answer")),
            t("Best: {action}", action=action_text(result.best, t)),
            why or None,
            "",
            right if result.answers else t("Nobody answered."),
            joined("✅", names) if solvers else None,
            t("Answers: {votes}", votes=" · ".join(votes)) if votes else None,
            stopped,
        )

    return advice.first_that_fits(map(with_names, range(_MOST_NAMES, -1, -1)))


class Question(NamedTuple):
    """A puzzle that is answered by move buttons. They carry the steps so far, so nothing is stored until Done."""

    match: Match
    heading: Text
    try_token: Callable[[str, int], str]
    """From the steps, and the picked checker or 0."""
    answer_token: Callable[[str], str]
    last_row: tuple[Button, ...] = ()

    async def screen(self, appearance: Appearance, most_rows: int, steps: str = "", picked: int = 0) -> Screen:
        """The question with these steps made, and perhaps a checker picked."""
        t, match = appearance.t, model.with_steps(self.match, steps)
        moving = match.game.phase is Phase.MOVE
        source = picked if moving and picked in {s.source for s in match.tree.next_steps(match.game.steps)} else None
        extras = (self.last_row,) if self.last_row else ()
        if moving:
            rows = move_buttons(match, source, self._tokens(match, source), t, most_rows - len(extras))
        else:
            rows = (tuple(Button(label, self.answer_token(word)) for label, word in cube_choices(match, t)),)
        scene = with_marks(advice.decision_scene(match, appearance, None), match, source)
        picture = await board_picture(
            with_arrows(scene, match.game.mover, match.game.steps, "provisional"), match.variant, t
        )
        return Screen(lines(self.heading, question_text(match, t, source)), rows + extras, picture, private=True)

    def _tokens(self, match: Match, picked: int | None) -> MoveTokens:
        made = match.game.steps
        undone = made if picked is not None else made[:-1]
        return MoveTokens(
            step=lambda step: self.try_token(steps_word((*made, step)), 0),
            pick=lambda source: self.try_token(steps_word(made), source),
            whole=lambda steps: self.try_token(steps_word(steps), 0),
            undo=lambda whole: self.try_token("" if whole else steps_word(undone), 0),
            done=self.answer_token(steps_word(made)),
        )


async def verdict_screen(answered: Answered, appearance: Appearance) -> Screen:
    t, puzzle, match = appearance.t, answered.puzzle, match_of(answered.puzzle)
    scene = decision_scene(match, appearance, answered.verdict.hint.best)
    text = await in_thread(verdict_text, answered, t)
    token = DRILL(puzzle.player, puzzle.variant, puzzle.drill) if puzzle.drill else NEXT(puzzle.player, puzzle.variant)
    onward = Button(t("Next puzzle"), token, Tone.MAIN)
    return Screen(text, ((onward,),), await board_picture(scene, match.variant, t), private=True)


async def daily_screen(daily: DailyRow, closing: Span, appearance: Appearance) -> Screen:
    """A daily puzzle as its group sees it, open or closed."""
    t, match = appearance.t, match_of(daily)
    footer = t.text("Nobody sees your answer until it closes: {time}.", time=closing)
    rows: Keyboard = ((Button(t("Answer"), OPEN_DAILY(daily.code), Tone.MAIN),),)
    if daily.solution is not None:
        footer, rows = t.text("That daily puzzle has closed. Send /puzzle for one of your own."), ()
    text = lines(bold(t("🧩 The daily puzzle")), question_text(match, t), "", footer)
    return Screen(text, rows, await board_picture(decision_scene(match, appearance, None), match.variant, t))


async def daily_answer_screen(
    match: Match, word: str, closing: Span, change_token: str, appearance: Appearance
) -> Screen:
    """A member's own answer to a daily puzzle, with a button to change it."""
    t, made = appearance.t, model.play_in(match, word)
    text = lines(
        bold(t("Your answer: {action}", action=action_text(made, t))),
        t.text("The result will be posted in the group when it closes: {time}.", time=closing),
    )
    picture = await board_picture(advice.played_scene(match, appearance, made), match.variant, t)
    return Screen(text, ((Button(t("Change my answer"), change_token),),), picture, private=True)


async def daily_result_screen(result: DailyResult, appearance: Appearance) -> Screen:
    match = match_of(result.daily)
    picture = await board_picture(decision_scene(match, appearance, result.best), match.variant, appearance.t)
    return Screen(await in_thread(result_text, result, appearance.t), picture=picture)
