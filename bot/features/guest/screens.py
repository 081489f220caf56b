"""A guest link as its inviter is given it, and the page that it opens."""

from bot.features.match.model.stored import StoredMatch
from bot.features.match.model.terms import Terms
from bot.features.match.screens.buttons import terms_fields
from bot.features.match.screens.phrases import PACE_LABELS, seat_names, terms_text
from bot.features.match.screens.web_parts import Json, artwork_view, sides, words
from bot.i18n.language import Language
from bot.i18n.text import Span, Style, Text, lines, user_text
from bot.messaging.appearance import Appearance
from bot.messaging.registry import ButtonType
from bot.messaging.screen import Button, Screen

from .actions import Offer, guest_in

GUEST_LINK = ButtonType("guest", "n", on_board=True)
WITHDRAW_LINK = ButtonType("guest-stop", "n", owned=True)


def _seat_of(guest: str, stored: StoredMatch) -> int:
    """Return the seat that a guest has, or is asked to take."""
    return int(stored.players[0] != guest)


def link_text(link: str, stored: StoredMatch, t: Language) -> Text:
    """Give an inviter a new link, and say what it does."""
    return lines(_link_advice(stored, t), Span(link, Style.LINK))


def _link_advice(stored: StoredMatch, t: Language) -> Text:
    if guest := guest_in(stored):
        name = user_text(seat_names(stored, t)[_seat_of(guest, stored)])
        return t.text("Send this to {name} alone. It moves their seat to the browser that opens it.", name=name)
    return t.text("Send this to a friend. The first to join plays you in a browser, unrated, with no account.")


def link_screen(link: str, stored: StoredMatch, me: str, t: Language) -> Screen:
    withdraw = Button(t("Withdraw the link"), WITHDRAW_LINK(me, stored.id))
    return Screen(link_text(link, stored, t), ((withdraw,),), private=True)


def terms_key(stored: StoredMatch) -> str:
    """Return the terms as one word, which a page sends back to say what its visitor agreed to."""
    return ":".join(map(str, terms_fields(Terms.of(stored))))


def welcome(offer: Offer, t: Language) -> Json:
    """Return what a link shows before it is taken up. `protocol.d.ts` gives the shape."""
    stored, seat, variant = offer.stored, _seat_of(offer.guest, offer.stored), offer.stored.match.variant
    names, appearance = [user_text(name) for name in seat_names(stored, t)], Appearance(t)
    if offer.is_new_seat:
        headline = t.text("{name} invites you to play", name=names[0])
    else:
        headline = t.text("{name}, your seat against {opponent} is here", name=names[seat], opponent=names[1 - seat])
    return {
        "artwork": artwork_view(variant, appearance),
        "welcome": {
            "headline": words(headline),
            "lines": [terms_text(Terms.of(stored)._replace(friendly=False), t), t(PACE_LABELS[stored.pace])],
            "board": {"sides": sides(variant.start, 0), "bottom": seat, "numbering": seat},
            "terms": terms_key(stored),
            "nameLabel": t("Your name") if offer.is_new_seat else None,
            "button": t("guest|Play") if offer.is_new_seat else t("Take my seat"),
            "smallPrint": t(
                "Unrated. This browser keeps your seat, and your name is deleted a week after your last match."
            ),
        },
    }
