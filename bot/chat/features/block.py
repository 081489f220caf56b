"""/block."""

from datetime import UTC, datetime

from bot.engine import Refusal
from bot.engine.errors import N_, excerpt
from bot.i18n.language import Language
from bot.i18n.text import bold, lines, user_text
from bot.play import blocks
from bot.play.people import tidy_name
from bot.play.store import Store
from bot.presentation.phrases import in_rows
from bot.presentation.screen import Button, Screen, Tone

from ..exchange import Exchange, PrivateChatClosed
from ..ports import Command
from ..registry import Option, button, command
from ..tokens import Verb

BLOCK = Verb("block", "n", owned=True)
UNBLOCK = Verb("unblock", "n", owned=True)
BLOCKS_PAGE = Verb("blocks", "n", owned=True)

_PAGE = 6
_SUGGESTED = 2


@command(
    "block",
    N_("Stop a player's challenges and messages"),
    Option("player", N_("Whom to block"), "person"),
    order=155,
    online=True,
    help=N_("/block stops a player's challenges and messages."),
)
async def block(exchange: Exchange, command: Command, *, store: Store) -> None:
    other, typed = command.other, command.text.strip()
    if other and (other.is_bot or other.anonymous):
        raise Refusal("Only a person can be blocked.")
    name = tidy_name(other.name) if other else typed
    if other:
        await blocks.block(store, exchange.actor, other.id, name)
    elif typed and (named := await blocks.find_by_username(store, typed)):
        await blocks.block(store, exchange.actor, named.id, named.name)
    elif typed:
        raise Refusal(
            "I know no player called “{name}”. Send /block in reply to them, or alone to choose a recent opponent.",
            name=excerpt(typed),
        )
    if exchange.chat.private or exchange.platform.allowance(exchange.chat) is None:
        await exchange.post(await _screen(exchange, store))
    elif other or typed:
        await _confirm_in_private(exchange, name)
    else:
        # Here the whole group would read the list.
        raise Refusal("Send /block in reply to a player, or in our private chat to see your list.")


async def _confirm_in_private(exchange: Exchange, name: str) -> None:
    """Here the blocked player would read it."""
    t = exchange.t
    try:
        await exchange.private_chat(greeting=t.text("{name} is blocked. /block shows your list.", name=user_text(name)))
    except PrivateChatClosed:
        await exchange.note(t.text("Done."))
    else:
        await exchange.confirm()


@button(BLOCK)
async def block_opponent(exchange: Exchange, match_id: int, *, store: Store) -> None:
    other, name = blocks.other_in(await store.load(match_id), exchange.actor.id)
    if other is None:
        raise Refusal("That player is no longer here.")
    await blocks.block(store, exchange.actor, other, name)
    await exchange.update(await _screen(exchange, store))


@button(UNBLOCK)
async def unblock(exchange: Exchange, block_id: int, *, store: Store) -> None:
    await blocks.unblock(store, exchange.actor, block_id)
    await exchange.update(await _screen(exchange, store))


@button(BLOCKS_PAGE)
async def turn_page(exchange: Exchange, page: int, *, store: Store) -> None:
    await exchange.update(await _screen(exchange, store, page))


def _label(block: blocks.Block, t: Language) -> str:
    if block.unnamed_since is None:
        return block.name or t("A former player")
    return t("Someone, since {date}", date=f"{datetime.fromtimestamp(block.unnamed_since, UTC):%Y-%m-%d}")


async def _screen(exchange: Exchange, store: Store, page: int = 0) -> Screen:
    t, me = exchange.t, exchange.actor.id
    pages = in_rows(await blocks.blocked_by(store, me), _PAGE) or ((),)
    page %= len(pages)
    listed = {each.id: _label(each, t) for each in pages[page]}
    rows = in_rows([Button(t("Unblock {name}", name=name), UNBLOCK(me, key)) for key, name in listed.items()], 2)
    if recent := (await blocks.recent_opponents(store, me))[:_SUGGESTED]:
        labels = [t("Block {name}", name=blocks.other_in(stored, me)[1]) for stored in recent]
        rows += (
            tuple(
                Button(label, BLOCK(me, stored.id), Tone.GRAVE) for label, stored in zip(labels, recent, strict=True)
            ),
        )
    if len(pages) > 1:
        rows += ((Button(f"↻ {page + 1} / {len(pages)}", BLOCKS_PAGE(me, page + 1)),),)
    text = lines(
        bold(t("Blocked players")),
        *(map(user_text, listed.values()) if listed else [t("You have blocked nobody.")]),
        "",
        *([t("I keep no name of someone who has not played.")] * any(each.unnamed_since for each in pages[page])),
        t("A blocked player cannot challenge you, accept your challenges, meet you in the queue or send you phrases."),
    )
    return Screen(text, rows, private=True)
