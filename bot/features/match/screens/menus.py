"""The screens of /games and /resign, and an admin's question before cancelling a match."""

from collections.abc import Callable, Sequence

from bot.core.consequences import digest
from bot.core.people import Actor, Chat
from bot.engine import Match
from bot.engine.errors import N_
from bot.features.match.action_list import SeatState, menu_button, offered
from bot.features.match.actions.queries import Page
from bot.features.match.model.stored import Origin, StoredMatch, has_counted_games
from bot.features.match.screens.phrases import match_terms_text, points_text, rated_text, score_so_far, seat_names
from bot.i18n.language import Language
from bot.i18n.text import Span, Style, Text, bold, joined, lines, user_text
from bot.messaging.menus import page_turns
from bot.messaging.registry import ButtonType
from bot.messaging.screen import Button, Screen, Tone, in_rows

SWITCH = ButtonType("switch", "n", owned=True)
GAMES_PAGE = ButtonType("games", "n", owned=True)
CANCEL_ASK = ButtonType("cancel-ask", "n", owned=True)
CANCEL = ButtonType("cancel", "n", owned=True)
CANCEL_AS_SHOWN = ButtonType("cancel-shown", "nw", owned=True)
"""Then the digest of whether finished games still count."""

PAGE_SIZE = 6
_LISTED = 10
_LISTED_IN_A_GROUP = 5


def games_screen(
    actor: Actor,
    found: Sequence[StoredMatch],
    others: Page | None,
    page: int,
    address_of: Callable[[Chat], str | None],
    t: Language,
) -> Screen:
    """List a player's open matches, and for an admin a page of the community's `others`."""
    me, chat = actor.id, actor.chat

    def listed(number: int, line: Text, stored: StoredMatch) -> Text:
        address = None if chat.private or stored.chat.is_same(chat) else address_of(stored.chat)
        kind = t("tournament") if stored.origin is Origin.ARRANGED else None
        return joined(f"{number}.", joined(line, kind, address and Span(address, Style.LINK), by=" · "))

    most = _LISTED if chat.private else _LISTED_IN_A_GROUP
    mine = list(enumerate(sorted(found, key=lambda stored: not _awaits(stored, me))[:most], 1))
    more = t.text("…and {count} more.", count=len(found) - most) if len(found) > most else None
    text = lines(bold(t("Your matches")), *(listed(n, _own_line(stored, me, t), stored) for n, stored in mine), more)
    if not found:
        text = t.text("You have no unfinished matches here. Try /play.")
    buttons = [
        Button(t("Board {number}", number=n), SWITCH(me, stored.id), Tone.MAIN if _awaits(stored, me) else Tone.PLAIN)
        for n, stored in mine
        if chat.private or stored.chat.key == chat.key
    ]
    if others is None:
        return Screen(text, in_rows(buttons, 3), private=True)

    text = lines(text, "", bold(t("This community's other matches")))
    for number, stored in enumerate(others.matches, len(mine) + page * PAGE_SIZE + 1):
        names, (first, second) = joined(*map(user_text, seat_names(stored, t)), by=" – "), stored.match.score
        text = lines(text, listed(number, joined(names, f"{first} : {second}", by=" · "), stored))
        if stored.origin is not Origin.ARRANGED:
            buttons.append(Button(t("Cancel {number}", number=number), CANCEL_ASK(me, stored.id), Tone.GRAVE))
    arrows = [Button(arrow, GAMES_PAGE(me, to)) for arrow, to in page_turns(page, others.has_more)]
    return Screen(text, (*in_rows(buttons, 3), *in_rows(arrows, 2)), private=True)


def _awaits(stored: StoredMatch, player: str) -> bool:
    return stored.awaits(stored.seat_of(player))


def _own_line(stored: StoredMatch, player: str, t: Language) -> Text:
    terms = match_terms_text(stored, t)
    if stored.is_waiting:
        return joined(terms, t("waiting for an opponent"), by=" · ")
    seat = stored.seat_of(player)
    opponent, score = seat_names(stored, t)[1 - seat], score_so_far(stored.match, seat)
    return joined(user_text(opponent), terms, score, bold(t("your turn")) if stored.awaits(seat) else None, by=" · ")


def resign_screen(at: SeatState, player: str, cancel: Button) -> Screen:
    """Offer the listed actions that belong in the menu. The screen itself is their question."""
    t, stored, match = at.t, at.stored, at.stored.match
    choices = list(offered([at], in_menu=True))
    *buttons, last = (menu_button(action, choice, stored.id, player) for action, choice in choices)
    resignations = sum(action.name == "resign" for action, _ in choices)
    text = joined(
        t.text("Give up against {name}?", name=user_text(seat_names(stored, t)[1 - at.seat])),
        _reach_text(match, at.seat, t) if resignations and (match.length > 1 or match.money) else None,
        t("An offer costs less, but counts only if it is accepted.") if resignations > 1 else None,
        rated_text(at.loss_is_rated, t),
    )
    return Screen(text, (*in_rows(buttons, 1), (last, cancel)), private=True)


def _reach_text(match: Match, seat: int, t: Language) -> str:
    """Say whether a resignation gives up only its game."""
    needed = match.length - match.score[1 - seat]
    if match.money or match.resignations(seat)[-1] * match.game.cube.value < needed:
        return t("Resigning gives up this game only.")
    return t("Resigning for {stake} or more loses the whole match.", stake=points_text(needed, t))


def cancel_screen(stored: StoredMatch, admin: str, keep: Button, t: Language) -> Screen:
    first, second = map(user_text, seat_names(stored, t))
    question = N_("Cancel the match of {first} and {second}? It will not be rated.")
    if has_counted_games(stored):
        question = N_("Cancel the session of {first} and {second}? The games that are finished will still count.")
    confirm = Button(
        t("Cancel the match"), CANCEL_AS_SHOWN(admin, stored.id, digest(has_counted_games(stored))), Tone.GRAVE
    )
    return Screen(t.text(question, first=first, second=second), ((confirm, keep),))
