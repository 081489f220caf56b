"""A match's terms on buttons and in their tokens."""

from collections.abc import Callable
from itertools import count

from bot.core.people import Chat
from bot.engine import SINGLE_GAME, VARIANTS, Refusal, Variant
from bot.engine.errors import N_
from bot.engine.match import check_length, check_money_play
from bot.features.match.model.terms import Terms, all_games, usual_games
from bot.features.match.model.timers import PACES
from bot.i18n.language import Language
from bot.messaging import registry
from bot.messaging.platform import Platforms
from bot.messaging.screen import Button, Keyboard, in_rows

_MONEY_FIELD = 999
_FRIENDLY = "f"
_MORE = "more"
"""These follow the pace in a token, each after a dot."""
_USUAL_PACES = ("relaxed", "live")
_GAMES_IN_A_ROW = 3
PACE_NAMES = {"relaxed": N_("Relaxed"), "live": N_("Live"), "clock": N_("Clock"), "blitz": N_("Blitz")}


def ticked(label: str, is_chosen: bool) -> str:
    return f"✓ {label}" if is_chosen else label


def terms_buttons(
    terms: Terms,
    t: Language,
    token: Callable[[str, int, str], str],
    *,
    more: bool = False,
    clocks: bool = True,
    money: bool = True,
    friendly: bool = True,
) -> Keyboard:
    """Return three rows with the usual choices, or with `more` five rows with all. The present ones are ticked.

    `token` makes a button's token from the fields of its terms. `clocks`, `money` and `friendly` say what is allowed.
    """
    numbers = count()

    def leads_to(label: str, chosen: Terms, *, more: bool = more) -> Button:
        game, length, pace = terms_fields(chosen)
        # Several buttons lead to the present terms, and the number keeps their tokens apart.
        return Button(label, token(game, length, f"{pace}{f'.{_MORE}' * more}.{next(numbers)}"))

    def choice(label: str, chosen: Terms) -> Button:
        return leads_to(ticked(label, chosen == terms), chosen)

    games = all_games(t.code) if more else _including(terms.variant, usual_games(t.code))
    lengths = [terms.with_length(length) for length in (SINGLE_GAME, *terms.variant.usual_lengths)]
    if terms.money or (more and money and terms.variant.has_money_play):
        lengths.append(terms.with_length(money=True))
    elif terms not in lengths:
        lengths.append(terms)
    paces = [pace for pace in PACE_NAMES if clocks or not terms._replace(pace=pace).has_clock]
    paces = paces if more else list(dict.fromkeys((*_USUAL_PACES, terms.pace)))
    rows = (
        *in_rows([choice(t(game.title), terms.with_variant(game)) for game in games], _GAMES_IN_A_ROW),
        tuple(choice(_length_label(each, t), each) for each in lengths),
    )
    pace_row = tuple(choice(t(PACE_NAMES[pace]), terms._replace(pace=pace)) for pace in paces)
    if not more:
        return (*rows, (*pace_row, leads_to(t("More"), terms, more=True)))
    stakes = choice(t("Rated"), terms._replace(friendly=False)), choice(t("Friendly"), terms._replace(friendly=True))
    return (*rows, pace_row, (*(stakes if friendly else ()), leads_to(t("Back"), terms, more=False)))


def _including(chosen: Variant, games: list[Variant]) -> list[Variant]:
    """Return the games, with the chosen one in the last place if it is not among them."""
    return games if chosen in games else [*games[:-1], chosen]


def _length_label(terms: Terms, t: Language) -> str:
    return t("To {n}", n=terms.length) if terms.length else t("Money") if terms.money else t("1 game")


def terms_fields(terms: Terms) -> tuple[str, int, str]:
    length = _MONEY_FIELD if terms.money else terms.length
    return terms.variant.name, length, terms.pace + f".{_FRIENDLY}" * terms.friendly


def read_terms(name: str, length: int, pace: str) -> Terms:
    """The terms that `terms_fields` or `terms_buttons` put into a token."""
    variant, money = VARIANTS[registry.one_of(name, VARIANTS)], length == _MONEY_FIELD
    if money:
        check_money_play(variant)
    elif length != SINGLE_GAME:
        check_length(variant, length)
    pace, *marks = pace.split(".")
    return Terms(variant, SINGLE_GAME if money else length, registry.one_of(pace, PACES), _FRIENDLY in marks, money)


def wants_more(pace: str) -> bool:
    """Whether the button with this last field leads to the page of all the choices."""
    return _MORE in pace.split(".")


def require_prompt(terms: Terms, chat: Chat, platforms: Platforms) -> None:
    if terms.has_clock and not platforms.is_prompt(chat):
        raise Refusal("Boards in this group come too slowly for a clock. Choose live, or play in private with /invite.")
