"""`Guest link`: under an invitation, under a match with a guest, and in that match's menu on the web board."""

from collections.abc import Iterator

from bot.core.guests import is_guest
from bot.core.people import Actor
from bot.core.store import Store
from bot.engine import Refusal
from bot.features.match.action_list import Choice, Placement, Response, SeatState, Tap, match_action
from bot.features.match.commands.board import guest_buttons
from bot.features.match.model.stored import StoredMatch
from bot.features.match.screens.scenes import ShownGame
from bot.messaging.context import Context
from bot.messaging.platform import Platforms
from bot.messaging.registry import button
from bot.messaging.screen import Button, Screen

from . import actions
from .screens import GUEST_LINK, WITHDRAW_LINK, link_screen, link_text


@guest_buttons.add()
def guest_link_button(shown_game: ShownGame) -> Iterator[Button]:
    stored = shown_game.stored
    if shown_game.chat.private and (actions.guest_in(stored) or actions.takes_a_guest(stored)):
        yield Button(shown_game.t("Guest link"), GUEST_LINK(stored.id))


async def _new_link(store: Store, platforms: Platforms, actor: Actor, match_id: int) -> tuple[str, StoredMatch]:
    """Make a link. Its secret is in the fragment, which neither a proxy nor a chat's preview is sent."""
    if not (address := platforms.web.current):
        raise Refusal("This bot has no web address just now, so a guest could not reach it.")
    secret, stored = await actions.new_link(store, actor, match_id)
    return f"{address}#guest={secret}", stored


@button(GUEST_LINK)
async def give_link(ctx: Context, match_id: int, *, store: Store, platforms: Platforms) -> None:
    link, stored = await _new_link(store, platforms, ctx.actor, match_id)
    await ctx.post(link_screen(link, stored, ctx.actor.id, ctx.t))


@button(WITHDRAW_LINK)
async def withdraw_link(ctx: Context, match_id: int, *, store: Store) -> None:
    await actions.withdraw_links(store, ctx.actor, match_id)
    await ctx.update(Screen(ctx.t.text("The guest link is withdrawn.")))


def _offer_link(at: SeatState) -> Iterator[Choice]:
    if at.on_web and is_guest(at.stored.players[1 - at.seat]):
        yield Choice(at.t("Guest link"))


@match_action(GUEST_LINK, Placement.MENU, _offer_link, order=-10, own_chat_handler=True)
async def give_link_on_web(tap: Tap) -> Response:
    link, stored = await _new_link(tap.store, tap.platforms, tap.actor, tap.match_id)
    return Response(note=link_text(link, stored, tap.t))
