"""/block, and the buttons of its lists."""

from bot.core import profiles
from bot.core.people import tidy_name
from bot.core.store import Store
from bot.engine import Refusal
from bot.engine.errors import N_, excerpt
from bot.features.lobby.actions import blocks
from bot.features.lobby.screens import BLOCK, BLOCKS_PAGE, OPPONENTS_PAGE, UNBLOCK, blocks_screen, opponents_screen
from bot.features.match.actions.saving import get_match
from bot.i18n.text import user_text
from bot.messaging.context import Context, PrivateChatClosed
from bot.messaging.platform import Command
from bot.messaging.registry import Option, button, command


@command(
    "block",
    N_("Stop a player's challenges and messages"),
    Option("player", N_("Whom to block"), "person"),
    order=155,
    online=True,
    help=N_("/block stops a player's challenges and messages."),
)
async def block(ctx: Context, command: Command, *, store: Store) -> None:
    other, typed = command.other, command.text.strip()
    if other and (other.is_bot or other.anonymous):
        raise Refusal("Only a person can be blocked.")
    name = tidy_name(other.name) if other else typed
    if other:
        await blocks.block(store, ctx.actor, other.id, name)
    elif typed:
        found = await _people_called(store, ctx.actor.id, typed)
        if len(found) > 1:
            raise Refusal("More than one player has that name. Send /block alone in our private chat, and choose.")
        await blocks.block(store, ctx.actor, *found.popitem())
    if ctx.chat.private or ctx.platform.rate_limit(ctx.chat) is None:
        await _show_blocks(ctx, store)
    elif other or typed:
        await _confirm_in_private(ctx, name)
    else:
        # Here the whole group would read the list.
        raise Refusal("Send /block in reply to a player, or in our private chat to see your list.")


async def _people_called(store: Store, me: str, typed: str) -> dict[str, str]:
    """Return the names, by id, of whoever has this username and of the opponents who have this name."""
    named = await profiles.find_by_username(store, typed)
    found = {named.id: named.name} if named else {}
    for stored in [] if named and typed.startswith("@") else await blocks.opponents_called(store, me, typed):
        other, name = blocks.other_in(stored, me)
        found[other or ""] = name
    if not found:
        raise Refusal(
            "I know no player called “{name}”. Send /block in reply to them, or alone to choose a recent opponent.",
            name=excerpt(typed),
        )
    return found


async def _confirm_in_private(ctx: Context, name: str) -> None:
    """Confirm a block by a private message, since in the group the blocked player would read it."""
    t = ctx.t
    try:
        await ctx.private_chat(greeting=t.text("{name} is blocked. /block shows your list.", name=user_text(name)))
    except PrivateChatClosed:
        await ctx.note(t.text("Done."))
    else:
        await ctx.confirm()


@button(BLOCK)
async def block_opponent(ctx: Context, match_id: int, *, store: Store) -> None:
    other, name = blocks.other_in(await get_match(store, match_id), ctx.actor.id)
    if other is None:
        raise Refusal("That player is no longer here.")
    await blocks.block(store, ctx.actor, other, name)
    await _show_blocks(ctx, store)


@button(UNBLOCK)
async def unblock(ctx: Context, block_id: int, *, store: Store) -> None:
    await blocks.unblock(store, ctx.actor, block_id)
    await _show_blocks(ctx, store)


@button(BLOCKS_PAGE)
async def turn_page(ctx: Context, page: int, *, store: Store) -> None:
    await _show_blocks(ctx, store, page)


@button(OPPONENTS_PAGE)
async def list_opponents(ctx: Context, page: int, *, store: Store) -> None:
    opponents = await blocks.recent_opponents(store, ctx.actor.id)
    await ctx.update(opponents_screen(opponents, page, ctx.actor.id, ctx.t))


async def _show_blocks(ctx: Context, store: Store, page: int = 0) -> None:
    me = ctx.actor.id
    blocked, opponents = await blocks.blocked_by(store, me), await blocks.recent_opponents(store, me)
    await ctx.update(blocks_screen(blocked, opponents, page, me, ctx.t))
