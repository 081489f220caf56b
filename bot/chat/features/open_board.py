"""`Open board`: the way from a match's message to its web board."""

from typing import NamedTuple

from bot.engine import Refusal
from bot.i18n.language import Language
from bot.i18n.text import Span, Style, lines, user_text
from bot.play import sign_ins
from bot.play.matches.stored import Origin, StoredMatch
from bot.play.store import Store
from bot.presentation.phrases import duration_text, seat_names
from bot.presentation.screen import Button, MiniApp, Screen, Tone
from bot.presentation.viewing import Viewing

from ..exchange import Exchange
from ..registry import button, link
from ..tokens import Verb

OPEN = Verb("web", "n", on_board=True)

_LINK = "board-"


class WebBoard(NamedTuple):
    address: str | None
    """The host's, ending in a slash. With none there is no web board."""

    def address_of(self, board: object) -> str:
        if self.address is None:
            raise Refusal("This bot has no web board now. Play with the buttons.")
        return f"{self.address}?board={board}"


def buttons(viewing: Viewing, web: WebBoard) -> tuple[Button, ...]:
    return (board_button(viewing.stored, viewing.t, web),) if web.address and not viewing.live_board else ()


def board_button(stored: StoredMatch, t: Language, web: WebBoard) -> Button:
    board = sign_ins.board_name(stored)
    return Button(t("Open board"), OPEN(stored.id), Tone.MAIN, app=MiniApp(web.address_of(board), board, _LINK + board))


@button(OPEN)
async def give_link(exchange: Exchange, match_id: int, *, store: Store, web: WebBoard) -> None:
    """Where there are no Mini Apps. The answer to a press is seen by its presser alone."""
    t, stored, address = exchange.t, await store.load(match_id), web.address_of(match_id)
    # A tournament's matches are watched from its own message, outside their threads.
    from_its_club = stored.origin is Origin.ARRANGED and stored.chat.community_key == exchange.chat.community_key
    sign_ins.require_sight(
        stored, exchange.actor.id, from_its_group=from_its_club or stored.chat.key == exchange.chat.key
    )
    lead = t("Your board:") if exchange.actor.id in stored.players else t("Watch this match:")
    await note_link(exchange, store, lead, address, match_id)


async def note_link(exchange: Exchange, store: Store, lead: str, address: str, match_id: int) -> None:
    t, secret = exchange.t, await sign_ins.new_link(store, exchange.actor.profile, match_id)
    terms = t("The link is yours alone. It works once, within {time}.", time=duration_text(sign_ins.LINK_SECONDS, t))
    await exchange.note(lines(lead, Span(f"{address}#link={secret}", Style.LINK), terms))


@link(_LINK)
async def offer_in_private(exchange: Exchange, board: str, *, store: Store, web: WebBoard) -> None:
    """A bot with no main Mini App can open one only from a private chat, so a group's button leads here."""
    t, stored = exchange.t, await sign_ins.match_for(store, exchange.actor.id, *sign_ins.read_board(board))
    if not exchange.chat.private:
        raise Refusal("Press Open board under the match.")
    first, second = map(user_text, seat_names(stored, t))
    text = t.text("The match of {first} and {second}.", first=first, second=second)
    await exchange.post(Screen(text, ((board_button(stored, t, web),),)))
