"""Finding the communities in which a player may watch, and what there is to watch in them."""

import asyncio
from contextlib import suppress
from typing import NamedTuple

from bot.core.people import Chat, platform_of
from bot.core.store import Store
from bot.features.match.actions import queries, sign_ins
from bot.features.match.model.rows import readable
from bot.features.match.model.stored import StoredMatch
from bot.messaging.members import Members
from bot.messaging.platform import DeliveryFailed, Platforms
from storage import matches

MOST_COMMUNITIES = 5
_MATCHES_RECALLED = 50
_MATCHES_LOOKED_AT = 20
_MOST_TO_WATCH = 4


class Community(NamedTuple):
    """A server or a group, as a chat that stands for all of it, and its name."""

    chat: Chat
    name: str
    played_in: Chat
    """Where the player's latest match there began."""


async def communities_of(store: Store, platforms: Platforms, player: str) -> list[Community]:
    """Return the communities of a player's latest matches, if the platform confirms that they are still a member."""
    platform = platforms.get(platform_of(player))
    if not isinstance(platform, Members):
        return []
    rows = await matches.open_of(store.reader, player)
    rows += await matches.finished_of(store.reader, player, None, 0, _MATCHES_RECALLED)
    rows = [row for row in rows if not Chat.stored(row.chat, row.topic, row.community).is_visited]
    keys = [key for key in dict.fromkeys(row.community for row in rows) if platform_of(key) == platform_of(player)]
    latest = {row.community: Chat.stored(row.chat, row.topic, row.community) for row in reversed(rows)}

    async def confirmed(chat: Chat) -> Community | None:
        with suppress(DeliveryFailed):
            if (name := await platform.name_for_member(chat.community, player)) is not None:
                return Community(chat, name, latest[chat.community_key])
        return None

    found = await asyncio.gather(*(confirmed(Chat.stored(key, "", key)) for key in keys[:MOST_COMMUNITIES]))
    return [community for community in found if community]


async def challenges_to(store: Store, player: str) -> list[StoredMatch]:
    """Return the challenges and rematches that wait for a player's answer."""
    found = readable(await matches.inviting(store.reader, player))
    return [stored for stored in found if stored.is_waiting]


async def to_watch(store: Store, community: Community, player: str) -> list[StoredMatch]:
    """Return the live matches of others that a community's members may watch."""
    found = await queries.live_page(store, community.chat, 0, _MATCHES_LOOKED_AT, other_than=player)
    return [stored for stored in found.matches if sign_ins.is_public(stored)][:_MOST_TO_WATCH]
