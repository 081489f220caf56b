"""A match's terms on buttons and in their tokens."""

from collections.abc import Callable

from bot.core.people import Chat
from bot.engine import SINGLE_GAME, VARIANTS, Refusal
from bot.engine.errors import N_
from bot.engine.match import check_length, check_money_play
from bot.features.match.model.terms import Terms
from bot.features.match.model.timers import PACES
from bot.i18n.language import Language
from bot.messaging import registry
from bot.messaging.platform import Platforms
from bot.messaging.screen import Button, Keyboard, in_rows, next_choice

_MONEY_FIELD = 999
_FRIENDLY = ".f"
PACE_NAMES = {"relaxed": N_("Relaxed"), "live": N_("Live"), "clock": N_("Clock"), "blitz": N_("Blitz")}


def terms_buttons(terms: Terms, t: Language, token: Callable[[Terms], str], *, clocks: bool) -> Keyboard:
    """Return a button for each of the terms. A press moves it on to the next choice."""
    lengths = [terms.with_length(length) for length in (SINGLE_GAME, *terms.variant.usual_lengths)]
    lengths += [terms.with_length(money=True)] * terms.variant.has_money_play
    paces = [pace for pace in PACE_NAMES if clocks or not terms._replace(pace=pace).has_clock]
    length = (
        t("Match to {n}", n=terms.length) if terms.length else t("Money session") if terms.money else t("Single game")
    )
    choices = (
        (t(terms.variant.title), terms.with_variant(next_choice(VARIANTS.values(), terms.variant))),
        (length, next_choice(lengths, terms)),
        (t(PACE_NAMES[terms.pace]), terms._replace(pace=next_choice(paces, terms.pace))),
        (t("Friendly") if terms.friendly else t("Rated"), terms._replace(friendly=not terms.friendly)),
    )
    return in_rows([Button(f"↻ {label}", token(changed)) for label, changed in choices], 2)


def terms_fields(terms: Terms) -> tuple[str, int, str]:
    length = _MONEY_FIELD if terms.money else terms.length
    return terms.variant.name, length, terms.pace + _FRIENDLY * terms.friendly


def read_terms(name: str, length: int, pace: str) -> Terms:
    """The terms that `terms_fields` put into a token."""
    variant, money = VARIANTS[registry.one_of(name, VARIANTS)], length == _MONEY_FIELD
    if money:
        check_money_play(variant)
    elif length != SINGLE_GAME:
        check_length(variant, length)
    pace, friendly = registry.one_of(pace.removesuffix(_FRIENDLY), PACES), pace.endswith(_FRIENDLY)
    return Terms(variant, SINGLE_GAME if money else length, pace, friendly, money)


def require_prompt(terms: Terms, chat: Chat, platforms: Platforms) -> None:
    if terms.has_clock and not platforms.is_prompt(chat):
        raise Refusal("Boards in this group come too slowly for a clock. Choose live, or play in private with /invite.")
