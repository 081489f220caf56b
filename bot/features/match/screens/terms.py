"""A match's terms on buttons and in their tokens."""

from collections.abc import Callable

from bot.core.people import Chat
from bot.engine import SINGLE_GAME, VARIANTS, Refusal
from bot.engine.errors import N_
from bot.engine.match import check_length, check_money_play
from bot.features.match.model.terms import MONEY, Terms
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
    lengths = (SINGLE_GAME, *terms.variant.usual_lengths, *[MONEY] * terms.variant.has_money_play)
    paces = [pace for pace in PACE_NAMES if clocks or not terms._replace(pace=pace).has_clock]
    length = {SINGLE_GAME: t("Single game"), MONEY: t("Money session")}.get(terms.length)
    choices = (
        (t(terms.variant.title), terms.with_variant(next_choice(VARIANTS.values(), terms.variant))),
        (length or t("Match to {n}", n=terms.length), terms._replace(length=next_choice(lengths, terms.length))),
        (t(PACE_NAMES[terms.pace]), terms._replace(pace=next_choice(paces, terms.pace))),
        (t("Friendly") if terms.friendly else t("Rated"), terms._replace(friendly=not terms.friendly)),
    )
    return in_rows([Button(f"↻ {label}", token(changed)) for label, changed in choices], 2)


def terms_fields(terms: Terms) -> tuple[str, int, str]:
    length = _MONEY_FIELD if terms.length == MONEY else terms.length
    return terms.variant.name, length, terms.pace + _FRIENDLY * terms.friendly


def read_terms(name: str, length: int, pace: str) -> Terms:
    """The terms that `terms_fields` put into a token."""
    variant, length = VARIANTS[registry.one_of(name, VARIANTS)], MONEY if length == _MONEY_FIELD else length
    if length == MONEY:
        check_money_play(variant)
    elif length != SINGLE_GAME:
        check_length(variant, length)
    return Terms(variant, length, registry.one_of(pace.removesuffix(_FRIENDLY), PACES), pace.endswith(_FRIENDLY))


def require_prompt(terms: Terms, chat: Chat, platforms: Platforms) -> None:
    if terms.has_clock and not platforms.is_prompt(chat):
        raise Refusal("Boards in this group come too slowly for a clock. Choose live, or play in private with /invite.")
