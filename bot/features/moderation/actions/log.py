"""The log of a community's bans, lifted bans and voided results."""

from contextlib import suppress
from enum import StrEnum
from typing import NamedTuple

from bot.core.people import Actor, Profile
from bot.core.profiles import register, stored_profile
from bot.core.store import Store, Transaction
from bot.features.club.actions import copy_to_results_chat
from bot.features.match.actions.saving import NoSuchMatch, get_match
from bot.features.match.model.stored import StoredMatch
from bot.messaging import notices
from storage import moderation
from storage.moderation import Entry as Entry

LOGGED = "moderation"
"""The kind of notice that announces an entry of the log."""
MOST_ENTRIES = 200
PAGE = 5
"""Entries. With the longest names, one more could overflow a message on Discord."""


class AdminAct(StrEnum):
    """A kind of thing that an admin has done."""

    BAN = "ban"
    LIFT = "lift"
    VOID = "void"


class Line(NamedTuple):
    """An entry, with whom and what it names. Each is None once it has been erased."""

    entry: Entry
    admin: Profile | None
    player: Profile | None
    match: StoredMatch | None


async def add(
    tx: Transaction,
    actor: Actor,
    act: AdminAct,
    *,
    player: str | None = None,
    until: float | None = None,
    match_id: int | None = None,
) -> Entry:
    """Log an admin's act. The admin must be locked."""
    await register(tx, actor.profile)
    entry = Entry(0, actor.chat.community_key, tx.now, act, actor.id, player, until, match_id)
    return await moderation.add_entry(tx.session, entry, MOST_ENTRIES)


async def announce(tx: Transaction, actor: Actor, entry: Entry) -> None:
    """Post an entry in the admin's chat and in the results chat."""
    await notices.post(tx, LOGGED, entry.id, actor.chat)
    await copy_to_results_chat(tx, LOGGED, entry.id, actor.chat)


async def line_of(store: Store, entry_id: int) -> Line | None:
    entry = await moderation.get_entry(store.reader, entry_id)
    return await _line(store, entry) if entry else None


async def page_of(store: Store, community: str, page: int) -> tuple[list[Line], bool]:
    """Return a page of the log, the latest first, and whether there is another."""
    found = await moderation.entries(store.reader, community, page * PAGE, PAGE + 1)
    return [await _line(store, entry) for entry in found[:PAGE]], len(found) > PAGE


async def _line(store: Store, entry: Entry) -> Line:
    match = None
    with suppress(NoSuchMatch):
        match = await get_match(store, entry.match_id) if entry.match_id else None
    return Line(entry, await stored_profile(store, entry.admin), await stored_profile(store, entry.player), match)
