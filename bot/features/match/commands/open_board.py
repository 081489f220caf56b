"""`Open board`: the way from a match's message to its web board."""

from typing import NamedTuple

from bot.core.store import Store
from bot.core.web_address import WebAddress
from bot.engine import Refusal
from bot.features.match.actions import sign_ins
from bot.features.match.actions.saving import get_match
from bot.features.match.model.stored import Origin, StoredMatch
from bot.features.match.screens.phrases import duration_text, seat_names
from bot.features.match.screens.scenes import ShownGame
from bot.i18n.language import Language
from bot.i18n.text import Span, Style, lines, user_text
from bot.messaging.context import Context
from bot.messaging.registry import ButtonType, button, link
from bot.messaging.screen import Button, MiniApp, Screen, Tone

OPEN = ButtonType("web", "n", on_board=True)

_LINK = "board-"


class WebBoard(NamedTuple):
    """Where the web board is served, if it is."""

    source: WebAddress

    @property
    def address(self) -> str | None:
        """The present one, ending in a slash. With none there is no web board."""
        return self.source.current

    def address_of(self, board: object) -> str:
        if self.address is None:
            raise Refusal("This bot has no web board now. Play with the buttons.")
        return f"{self.address}?board={board}"


def buttons(shown_game: ShownGame, web: WebBoard) -> tuple[Button, ...]:
    return (
        (board_button(shown_game.stored, shown_game.t, web),) if web.address and not shown_game.has_board_beside else ()
    )


def board_button(stored: StoredMatch, t: Language, web: WebBoard) -> Button:
    board = sign_ins.board_name(stored)
    return Button(t("Open board"), OPEN(stored.id), Tone.MAIN, app=MiniApp(web.address_of(board), board, _LINK + board))


@button(OPEN)
async def give_link(ctx: Context, match_id: int, *, store: Store, web: WebBoard) -> None:
    """Answer Open board with a link that signs in, where there are no Mini Apps. Only its presser sees it."""
    t, stored, address = ctx.t, await get_match(store, match_id), web.address_of(match_id)
    # A tournament's matches are watched from its own message, outside their threads.
    from_its_club = stored.origin is Origin.ARRANGED and stored.chat.community_key == ctx.chat.community_key
    sign_ins.require_sight(stored, ctx.actor.id, from_its_group=from_its_club or stored.chat.key == ctx.chat.key)
    lead = t("Your board:") if ctx.actor.id in stored.players else t("Watch this match:")
    await note_link(ctx, store, lead, address, match_id)


async def note_link(ctx: Context, store: Store, lead: str, address: str, match_id: int) -> None:
    t, secret = ctx.t, await sign_ins.new_link(store, ctx.actor.profile, match_id)
    terms = t("The link is yours alone. It works once, within {time}.", time=duration_text(sign_ins.LINK_SECONDS, t))
    await ctx.note(lines(lead, Span(f"{address}#link={secret}", Style.LINK), terms))


@link(_LINK)
async def offer_in_private(ctx: Context, board: str, *, store: Store, web: WebBoard) -> None:
    """Offer Open board in a private chat, the only place where a bot with no main Mini App can open one."""
    t, stored = ctx.t, await sign_ins.match_for(store, ctx.actor.id, *sign_ins.read_board(board))
    if not ctx.chat.private:
        raise Refusal("Press Open board under the match.")
    first, second = map(user_text, seat_names(stored, t))
    text = t.text("The match of {first} and {second}.", first=first, second=second)
    await ctx.post(Screen(text, ((board_button(stored, t, web),),)))
