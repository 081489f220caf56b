"""The coach's wording: actions and error rates."""

from collections.abc import Sequence

from bot.engine import Doubled, Event, Passed, Played, Took, Variant, format_play
from bot.formats import has_ids
from bot.i18n.language import Language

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
    figures = " → ".join(rate_figure(variant, rate) for rate in rates)
    if has_ids(variant):
        return f"PR {figures}"
    return t("loss per decision {figures}, by this bot's network", figures=figures)


def rate_figure(variant: Variant, rate: float) -> str:
    return f"{rate * _PR_SCALE:.1f}" if has_ids(variant) else f"{rate:.3f}"
