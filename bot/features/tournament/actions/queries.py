"""Reading tournaments for their messages."""

from collections import Counter
from collections.abc import Mapping
from typing import NamedTuple

from bot.core.people import Actor, Chat, Profile
from bot.core.profiles import find_by_username, stored_profile
from bot.core.store import Store
from bot.features.club.actions import club_of
from bot.features.match.actions import views
from bot.features.tournament.model.stored import StoredTournament, from_row, load
from bot.features.tournament.model.tournament import Pairing
from storage import tournaments
from storage.tournaments import Title as Title

_PAST = 3


class Overview(NamedTuple):
    """A tournament with all that its messages name."""

    stored: StoredTournament
    profiles: Mapping[str, Profile]
    director: Profile | None
    rooms: Mapping[int, Chat]
    """By match, for those in progress that have a thread."""
    namesakes: frozenset[str] = frozenset()
    """The names, case-folded, that several entrants have."""

    def profile(self, entrant: int) -> Profile | None:
        return self.profiles.get(self.stored.players[entrant] or "")


class MatchOverview(NamedTuple):
    """A match as its tournament knows it."""

    overview: Overview
    pairing: Pairing
    deadline: float
    """By the wall's time."""
    zone: str
    is_replay: bool


class Overruling(NamedTuple):
    awarded: bool
    """If not, the match was set aside."""
    winner: Profile | None = None


async def find(store: Store, tournament_id: int) -> StoredTournament:
    return await load(store.db.reader, tournament_id)


async def overview_of(store: Store, stored: StoredTournament) -> Overview:
    db, playing = store.db.reader, [pairing.match_id for pairing in stored.tournament.playing if pairing.match_id]
    chats = await tournaments.still_live(db, playing)
    rooms = {match: Chat.stored(chat, "", stored.chat.community_key) for match, chat in chats.items()}
    profiles = await tournaments.profiles(db, stored.id)
    names = Counter(profile.name.casefold() for profile in profiles.values())
    return Overview(
        stored,
        profiles,
        await stored_profile(store, stored.director),
        {match: room for match, room in rooms.items() if room.key != stored.chat.key},
        frozenset(name for name, count in names.items() if count > 1),
    )


async def board_of(store: Store, stored: StoredTournament, entrant: int | None) -> Chat | None:
    """The chat that shows an entrant their match in progress, if any does."""
    pairing = None if entrant is None else stored.tournament.next_pairing(entrant)
    if not (pairing and pairing.match_id):
        return None
    shown = await views.of_match(store.db.reader, pairing.match_id)
    return next(map(views.chat_of, views.serving(shown, pairing.entrants.index(entrant))), None)


async def match_overview_of(store: Store, match_id: int) -> MatchOverview | None:
    """None once the match has been taken out of its tournament."""
    row = await tournaments.get_match(store.db.reader, match_id)
    if row is None:
        return None
    stored = await find(store, row.tournament_id)
    pairing = stored.tournament.pairing(row.pairing)
    if pairing is None or pairing.match_id != match_id:
        return None
    deadline = row.deadline + store.uptime.now() - store.uptime.running()
    is_replay = await tournaments.attempts(store.db.reader, stored.id, pairing.number) > 1
    zone = stored.schedule.zone if stored.schedule else (await club_of(store, stored.chat.community_key)).time_zone
    return MatchOverview(await overview_of(store, stored), pairing, deadline, zone, is_replay)


async def overruling_of(store: Store, match_id: int) -> Overruling | None:
    """What has since taken the place of a match's own result in its tournament, if anything."""
    db = store.db.reader
    row = await tournaments.get_match(db, match_id)
    if row is None:
        return None
    stored = await find(store, row.tournament_id)
    pairing = stored.tournament.pairing(row.pairing)
    if pairing is None or pairing.match_id != match_id:
        return Overruling(awarded=False)
    if pairing.awarded and pairing.winner is not None:
        return Overruling(True, await stored_profile(store, stored.players[pairing.winner]))
    return None


async def open_here(store: Store, actor: Actor) -> list[StoredTournament]:
    """The community's, or in private those that the actor has joined."""
    db, chat = store.db.reader, actor.chat
    rows = await (tournaments.open_of(db, actor.id) if chat.private else tournaments.open_in(db, chat.community_key))
    return [await from_row(db, row) for row in rows]


async def lately_won(store: Store, actor: Actor) -> list[StoredTournament]:
    """The community's, or in private those that the actor joined."""
    db, community = store.db.reader, actor.chat.community_key
    rows = await (tournaments.won_in(db, community, _PAST) if community else tournaments.won_with(db, actor.id, _PAST))
    return [await from_row(db, row) for row in rows]


async def titles_of(store: Store, player: str, chat: Chat) -> list[Title]:
    """In a group, only those won there."""
    return await tournaments.titles(store.db.reader, player, chat.community_key or None)


async def champions_called(store: Store, chat: Chat, username: str) -> list[Profile]:
    """A champion of friendly matches is in no ratings table."""
    named = await find_by_username(store, username)
    return [named] if named and await titles_of(store, named.id, chat) else []
