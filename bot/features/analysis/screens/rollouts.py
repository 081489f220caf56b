"""A rollout's message: its progress, its figures with their errors, and its method."""

from collections.abc import Iterator

from bot.computer import Hint, Rollout
from bot.engine import Match, Phase, Played
from bot.features.coach.screens.advice import (
    action_text,
    chances_key,
    chances_text,
    cube_text,
    cube_verdict,
    equity_text,
    stakes_text,
)
from bot.features.coach.screens.review import progress_bar
from bot.features.match.screens.phrases import dice_text
from bot.formats import write_position
from bot.i18n.language import Language
from bot.i18n.text import Span, Text, bold, code, joined, lines

_STANDARD_ERRORS_APART = 2


def method_text(rollout: Rollout, t: Language) -> str:
    """How the figures were made."""
    return t("Trials: {trials} each, by nardbot's own network. ± is one standard error.", trials=rollout.trials)


def rollout_text(match: Match, rollout: Rollout, t: Language, ending: Text | None = None) -> Text:
    """The message at any stage. `ending` says why it was cut short."""
    dice, hint = match.game.dice, rollout.hint
    progress = t("Rolling out… {bar} {share}", bar=progress_bar(rollout.share), share=t.percent(rollout.share))
    is_late = rollout.finished and rollout.trials < rollout.wanted
    return lines(
        joined(bold(t("Rollout")), dice_text(dice) if dice else None, by=" · "),
        stakes_text(match, t),
        t("It stopped at the time limit.") if is_late else None if rollout.finished else ending or progress,
        *(("", *_figures(match, rollout, hint, t), "", method_text(rollout, t)) if hint else ()),
        "",
        code(write_position(match)),
    )


def _figures(match: Match, rollout: Rollout, hint: Hint, t: Language) -> Iterator[Text | Span | str | None]:
    if not hint.plays:
        yield bold(t("Best: {action}", action=cube_verdict(match, hint.best, hint.cube, t)))
        yield t("Your equity: {equity}", equity=equity_text(hint.prospects.equity, rollout.error))
        yield t("Your chances: {chances}", chances=chances_text(match, hint.prospects.chances, t))
    if hint.cube:
        yield cube_text(match, hint.cube, t, rollout.errors)
    for place, (play, found) in enumerate(hint.plays):
        words, equity = action_text(Played(0, play.steps), t), equity_text(found.equity, rollout.errors[place])
        gap = equity_text(found.equity - hint.prospects.equity, rollout.gap_errors[place])
        yield joined(f"{place + 1}.", bold(words), equity, f"({gap})" if place else None)
        yield chances_text(match, found.chances, t)
    yield chances_key(match, t)
    if any(0 < abs(gap) < _STANDARD_ERRORS_APART * error for gap, error in _deciding_gaps(match, rollout, hint)):
        yield t("These trials cannot tell the best two apart.")


def _deciding_gaps(match: Match, rollout: Rollout, hint: Hint) -> Iterator[tuple[float, float]]:
    """Each difference of equities on which the advice rests, with its error."""
    if len(hint.plays) > 1:
        yield hint.prospects.equity - hint.plays[1].prospects.equity, rollout.gap_errors[1]
    if cube := hint.cube:
        yield cube.double_pass - cube.double_take, rollout.errors[1]
        if match.game.phase is Phase.ROLL:
            yield cube.doubled - cube.no_double, rollout.gap_errors[1] if cube.should_take else rollout.errors[0]
