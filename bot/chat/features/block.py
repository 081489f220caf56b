"""/block."""

from collections import Counter
from datetime import UTC, datetime

from bot.engine import Refusal
from bot.engine.errors import N_, excerpt
from bot.i18n.language import Language
from bot.i18n.text import bold, lines, user_text
from bot.play import blocks
from bot.play.matches.stored import StoredMatch
from bot.play.people import platform_of, tidy_name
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
OPPONENTS_PAGE = Verb("block-whom", "n", owned=True)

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
    elif typed:
        found = await _people_called(store, exchange.actor.id, typed)
        if len(found) > 1:
            raise Refusal("More than one player has that name. Send /block alone in our private chat, and choose.")
        await blocks.block(store, exchange.actor, *found.popitem())
    if exchange.chat.private or exchange.platform.allowance(exchange.chat) is None:
        await exchange.post(await _screen(exchange, store))
    elif other or typed:
        await _confirm_in_private(exchange, name)
    else:
        # Here the whole group would read the list.
        raise Refusal("Send /block in reply to a player, or in our private chat to see your list.")


async def _people_called(store: Store, me: str, typed: str) -> dict[str, str]:
    """Return the names, by id, of whoever has this username and of the opponents who have this name."""
    named = await blocks.find_by_username(store, typed)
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


@button(OPPONENTS_PAGE)
async def list_opponents(exchange: Exchange, page: int, *, store: Store) -> None:
    await exchange.update(await _opponents_screen(exchange, store, page))


def _block_buttons(exchange: Exchange, opponents: list[StoredMatch]) -> list[Button]:
    """Make a button for each. Those who share a name are told apart by their platform and their last match."""
    t, me = exchange.t, exchange.actor.id
    namesakes = Counter(blocks.other_in(stored, me)[1] for stored in opponents)
    buttons = []
    for stored in opponents:
        other, name = blocks.other_in(stored, me)
        label = t("Block {name}", name=name)
        if namesakes[name] > 1:
            met = datetime.fromtimestamp(stored.created_at, UTC)
            label += f" · {platform_of(other or '').title()} · {met:%m-%d %H:%M}"
        buttons.append(Button(label, BLOCK(me, stored.id), Tone.GRAVE))
    return buttons


async def _opponents_screen(exchange: Exchange, store: Store, page: int) -> Screen:
    t, me = exchange.t, exchange.actor.id
    pages = in_rows(_block_buttons(exchange, await blocks.recent_opponents(store, me)), _PAGE) or ((),)
    page %= len(pages)
    turn = Button(f"↻ {page + 1} / {len(pages)}", OPPONENTS_PAGE(me, page + 1))
    last_row = (Button(t("Back"), BLOCKS_PAGE(me, 0)), *[turn] * (len(pages) > 1))
    return Screen(t.text("Block whom? The latest come first."), (*in_rows(pages[page], 2), last_row), private=True)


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
    if recent := _block_buttons(exchange, await blocks.recent_opponents(store, me)):
        more = Button(t("More opponents"), OPPONENTS_PAGE(me, 0))
        rows += ((*recent[:_SUGGESTED], *[more] * (len(recent) > _SUGGESTED)),)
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
