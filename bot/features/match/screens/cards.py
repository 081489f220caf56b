"""A challenge that a player sends to any chat, and the menu that stands there for commands."""

from collections.abc import Callable

from bot.features.match.model.stored import StoredMatch
from bot.features.match.model.terms import Terms
from bot.i18n.language import Language
from bot.i18n.text import bold, joined, lines, user_text
from bot.messaging.screen import Button, Offer, Screen, Tone, in_rows

from .buttons import PACE_NAMES
from .phrases import PACE_LABELS, commitment_text, match_terms_text, seat_names, terms_text


def card_offer(challenger: str, invited: str, terms: Terms, seed: str, accept: str, t: Language) -> Offer:
    """Return a challenge to one person, or with no name to anyone. `accept` is its button's token."""
    name, what = user_text(challenger), terms_text(terms, t)
    if invited:
        call = t.text("🎲 {name} challenges {opponent}.", name=name, opponent=user_text(invited))
    else:
        call = t.text("🎲 {name} challenges you.", name=name)
    text = lines(call, joined(bold(what), t(PACE_NAMES[terms.pace]), by=" · "), commitment_text(seed, t))
    return Offer(what, t(PACE_LABELS[terms.pace]), Screen(text, ((Button(t("Accept"), accept, Tone.GOOD),),)))


def card_menu(stored: StoredMatch, seat: int, token: Callable[[str], str], block: str, t: Language) -> Screen:
    """Return what a player can do about a match besides playing it."""
    opponent = seat_names(stored, t)[1 - seat]
    buttons = [
        *[Button(t("Resign"), token("resign"))] * stored.is_live,
        Button(t("Check the dice"), token("dice")),
        *[Button(t("Block {name}", name=opponent), block)] * bool(stored.players[1 - seat]),
        Button(t("Delete my data"), token("forget")),
    ]
    return Screen(joined(user_text(opponent), match_terms_text(stored, t), by=" · "), in_rows(buttons, 2), private=True)
