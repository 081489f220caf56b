"""A puzzle's words and pictures: the question, the verdict, and a group's result."""

from collections import Counter

from bot.engine import Match, Phase, format_play
from bot.engine.errors import N_
from bot.engine.referee import current_stage
from bot.features.coach.screens import advice
from bot.features.coach.screens.advice import action_text
from bot.features.match.screens.phrases import dice_text
from bot.features.match.screens.scenes import with_arrows, with_marks
from bot.formats import write_position
from bot.i18n.language import Language
from bot.i18n.text import Text, bold, code, joined, lines, user_text
from bot.messaging.appearance import Appearance
from renderer import Scene

from . import model
from .actions import deck
from .actions.daily import QUIET_DAYS, Result, match_of
from .actions.deck import Answered, PuzzleRow

_PLAYS_SHOWN = 3
_MOST_NAMES = 20


def heading_text(puzzle: PuzzleRow, t: Language) -> Text:
    if puzzle.blunder is None:
        title = t("🧩 Puzzle")
    elif puzzle.is_own or puzzle.is_own is None:
        title = t("🧩 Puzzle, from a match of yours")
    else:
        title = t("🧩 Puzzle, from a review")
    return joined(bold(title), t("once more") if puzzle.answers else None, by=" · ")


def question_scene(match: Match, appearance: Appearance, picked: int | None = None) -> Scene:
    scene = with_marks(advice.decision_scene(match, appearance, None), match, picked)
    return with_arrows(scene, match.game.mover, match.game.steps, "provisional")


def question_text(match: Match, t: Language, picked: int | None = None) -> Text:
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


def verdict_text(answered: Answered, t: Language) -> Text:
    puzzle, verdict, days = answered
    gave_up = puzzle.last_answer is None
    match, hint = deck.match_of(puzzle), verdict.hint
    best = advice.cube_verdict(match, hint.best, hint.cube, t)
    mine = t("Your answer: {action}", action=action_text(verdict.made, t))
    if gave_up:
        heading = [t("The answer")]
    elif not verdict.loss:
        heading = [t("✅ Right!")]
    elif verdict.is_right:
        heading = [t("✅ Close enough."), mine]
    else:
        heading = [t("❌ Not the best: it loses {loss}.", loss=f"{verdict.loss:.3f}"), mine]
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
        "",
    )

    def figures(count: int) -> Text:
        if hint.cube:
            return advice.cube_text(match, hint.cube, t)
        return advice.plays_text(match, hint.plays[:count], t, None if gave_up else verdict.played)

    counts = range(_PLAYS_SHOWN, 0, -1)
    return advice.first_that_fits(lines(top, figures(count), "", code(write_position(match))) for count in counts)


def result_text(result: Result, t: Language) -> Text:
    """Only those who were right are named."""
    daily, match = result.daily, match_of(result.daily)
    why = advice.why_not_text(match, result.second, result.best, t)
    solvers = [user_text(name) for name, _, loss in result.answers if model.is_right(loss)]
    tally = Counter(word for _, word, _ in result.answers).most_common(_PLAYS_SHOWN)
    votes = [f"{action_text(model.action_in(match, word), t)} × {count}" for word, count in tally]
    farewell = None
    if daily.quiet_days >= QUIET_DAYS:
        farewell = t.text("Nobody has answered for a week, so I have stopped. An admin can send /puzzle daily.")

    def naming(count: int) -> Text:
        right = t("Right: {right} of {all}.", right=len(solvers), all=len(result.answers))
        names = joined(*solvers[:count], "…" if len(solvers) > count else None, by=t.comma)
        return lines(
            bold(t("The daily puzzle's answer")),
            t("Best: {action}", action=action_text(result.best, t)),
            why or None,
            "",
            right if result.answers else t("Nobody answered."),
            joined("✅", names) if solvers else None,
            t("Answers: {votes}", votes=" · ".join(votes)) if votes else None,
            farewell,
        )

    return advice.first_that_fits(map(naming, range(_MOST_NAMES, -1, -1)))
