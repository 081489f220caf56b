"""The coach's wording: actions and error rates."""

from collections.abc import Sequence

from bot.engine import Beavered, Doubled, Event, Passed, Played, Took, Variant, format_play
from bot.engine.errors import N_
from bot.formats import has_ids
from bot.i18n.language import Language

TELLING_DECISIONS = 10
"""The fewest whose rate earns a word."""
_PR_SCALE = 500
_CLASSES = (
    (5, N_("world class")),
    (7.5, N_("expert")),
    (12.5, N_("advanced")),
    (17.5, N_("intermediate")),
    (22.5, N_("casual")),
)
"""Each with the PR that it stays under."""


def action_text(action: Event | None, t: Language) -> str:
    match action:
        case Played(_, steps):
            return t.play(format_play(steps)) or t("no move")
        case Doubled():
            return t("cube|double")
        case Beavered():
            return t("beaver")
        case Took():
            return t("cube|take")
        case Passed():
            return t("cube|pass")
    return t("no double")


def rate_text(variant: Variant, rates: Sequence[float], t: Language, *, few: bool = False) -> str:
    """Losses per decision, under their name. Only backgammon's, which other programs share, may be called PR."""
    figures = " → ".join(
        [*(_figure(variant, rate) for rate in rates[:-1]), rate_figure(variant, rates[-1], t, few=few)]
    )
    if has_ids(variant):
        return f"PR {figures}"
    return t("loss per decision {figures}, by this bot's network", figures=figures)


def rate_figure(variant: Variant, rate: float, t: Language, *, few: bool = False) -> str:
    """With a word for it, where players have a scale. `few` decisions earn none."""
    figure = _figure(variant, rate)
    if not has_ids(variant):
        return figure
    word = next((word for limit, word in _CLASSES if float(figure) < limit), N_("beginner"))
    return f"{figure} ({t('too few to judge') if few else t(word)})"


def _figure(variant: Variant, rate: float) -> str:
    return f"{rate * _PR_SCALE:.1f}" if has_ids(variant) else f"{rate:.3f}"
