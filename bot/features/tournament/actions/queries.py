"""Reading tournaments for their messages."""

from collections import Counter
from typing import NamedTuple

from bot.core.clocks import MINUTE
from bot.core.people import Actor, Chat, Profile
from bot.core.profiles import find_by_username, stored_profile
from bot.core.store import Store, Transaction
from bot.features.club.actions import club_of
from bot.features.match.actions import views
from bot.features.match.actions.queries import open_results, replays
from bot.features.match.actions.saving import get_match
from bot.features.match.model.stored import Origin, StoredMatch
from bot.features.rating.model import START
from bot.features.tournament.model import divisions
from bot.features.tournament.model.stored import MatchOverview, Overview, StoredTournament, from_row, load
from bot.features.tournament.model.tournament import Format, Pairing, State
from storage import Session, tournaments
from storage.tournaments import Title as Title

_PAST = 3


class DirectorsRuling(NamedTuple):
    """A director's decision that took the place of a match's own result."""

    awarded: bool
    """If not, the match was set aside."""
    winner: Profile | None = None


async def find(store: Store, tournament_id: int) -> StoredTournament:
    return await load(store.db.reader, tournament_id)


async def find_overview(store: Store, tournament_id: int) -> Overview:
    return await overview_of(store, await find(store, tournament_id))


async def ratings_of(db: Session, stored: StoredTournament) -> dict[int, float]:
    """Return each entrant's rating in the community, for seeding."""
    rated = await tournaments.ratings(db, stored.id, stored.chat.community_key, stored.terms.variant.name)
    return dict.fromkeys(range(len(stored.players)), START) | rated


async def overview_of(store: Store, stored: StoredTournament) -> Overview:
    db, playing = store.db.reader, [pairing.match_id for pairing in stored.tournament.playing if pairing.match_id]
    chats = await tournaments.still_live(db, playing)
    rooms = {match: Chat.stored(chat, "", stored.chat.community_key) for match, chat in chats.items()}
    profiles = await tournaments.profiles(db, stored.id)
    names = Counter(profile.name.casefold() for profile in profiles.values())
    is_league_sign_up = stored.tournament.format is Format.LEAGUE and stored.tournament.is_signing_up
    return Overview(
        stored,
        profiles,
        await stored_profile(store, stored.director),
        {match: room for match, room in rooms.items() if room.key != stored.chat.key},
        frozenset(name for name, count in names.items() if count > 1),
        await tournaments.reported_matches(db, stored.id),
        divisions=divisions.preview(stored.tournament, await ratings_of(db, stored)) if is_league_sign_up else (),
        zone=stored.schedule.zone if stored.schedule else (await club_of(store, stored.chat.community_key)).time_zone,
    )


async def board_of(store: Store, stored: StoredTournament, entrant: int | None) -> Chat | None:
    """Return the chat that shows an entrant their match in progress, if any does."""
    pairing = None if entrant is None else stored.tournament.next_pairing(entrant)
    return await board_in(store, pairing, entrant) if pairing else None


async def board_in(store: Store, pairing: Pairing, entrant: int | None) -> Chat | None:
    if not pairing.match_id:
        return None
    shown = await views.of_match(store.db.reader, pairing.match_id)
    return next(map(views.chat_of, views.serving(shown, pairing.entrants.index(entrant))), None)


async def match_overview_of(store: Store, match_id: int) -> MatchOverview | None:
    """Return a match's place in its tournament, or None if it has none any longer."""
    row = await tournaments.get_match(store.db.reader, match_id)
    if row is None:
        return None
    stored = await find(store, row.tournament_id)
    pairing = stored.tournament.pairing(row.pairing)
    if pairing is None or pairing.match_id != match_id:
        return None
    deadline = row.deadline + store.uptime.now() - store.uptime.running()
    is_replay = len(await tournaments.attempts(store.db.reader, stored.id, pairing.number)) > 1
    return MatchOverview(await overview_of(store, stored), pairing, deadline, is_replay)


async def pairing_of(store: Store, match_id: int) -> tuple[StoredTournament, Pairing | None] | None:
    """Return a match's tournament, and the pairing that it was started for if that still exists."""
    row = await tournaments.get_match(store.db.reader, match_id)
    if row is None:
        return None
    stored = await find(store, row.tournament_id)
    return stored, stored.tournament.pairing(row.pairing)


async def ruling_on(store: Store, match_id: int) -> DirectorsRuling | None:
    """Return what has taken the place of a match's own result in its tournament, if anything."""
    if not (found := await pairing_of(store, match_id)):
        return None
    stored, pairing = found
    if pairing is None or pairing.match_id != match_id:
        return DirectorsRuling(awarded=False)
    if pairing.awarded and pairing.winner is not None:
        return DirectorsRuling(True, await stored_profile(store, stored.players[pairing.winner]))
    return None


@replays.add()
async def replay_of(store: Store, match: StoredMatch) -> StoredMatch | None:
    """Return the match in progress that has taken an ended one's place in its tournament."""
    found = await pairing_of(store, match.id) if match.origin is Origin.ARRANGED else None
    pairing = found[1] if found else None
    if pairing and pairing.state is State.PLAYING and pairing.match_id and pairing.match_id != match.id:
        return await get_match(store, pairing.match_id)
    return None


@open_results.add()
async def may_be_overruled(store: Store, match: StoredMatch) -> bool:
    """Whether a director can still rule on an ended match, for the first time or again."""
    found = await pairing_of(store, match.id) if match.origin is Origin.ARRANGED else None
    return found is not None and not found[0].tournament.has_ended


async def next_match_of(store: Store, match: StoredMatch, seat: int) -> StoredMatch | None:
    """Return the match that a seat's player is now playing in the tournament of an ended one."""
    found = await pairing_of(store, match.id) if match.has_ended and match.origin is Origin.ARRANGED else None
    entrant = found[0].number_of(match.players[seat] or "") if found else None
    pairing = found[0].tournament.next_pairing(entrant) if found and entrant is not None else None
    if pairing and pairing.state is State.PLAYING and pairing.match_id and pairing.match_id != match.id:
        following = await get_match(store, pairing.match_id)
        return following if following.is_live else None
    return None


async def open_of(source: Store | Transaction, player: str) -> list[StoredTournament]:
    """Return the open tournaments that a player has joined, in any community."""
    return [await from_row(source.reader, row) for row in await tournaments.open_of(source.reader, player)]


async def open_here(store: Store, actor: Actor) -> list[StoredTournament]:
    """Return the community's open tournaments, or in private those that the actor has joined."""
    db, chat = store.db.reader, actor.chat
    rows = await (tournaments.open_of(db, actor.id) if chat.private else tournaments.open_in(db, chat.community_key))
    return [await from_row(db, row) for row in rows]


async def lately_won(store: Store, actor: Actor) -> list[StoredTournament]:
    """Return the community's latest finished tournaments, or in private those that the actor joined."""
    db, community = store.db.reader, actor.chat.community_key
    rows = await (tournaments.won_in(db, community, _PAST) if community else tournaments.won_with(db, actor.id, _PAST))
    return [await from_row(db, row) for row in rows]


async def titles_of(store: Store, player: str, chat: Chat) -> list[Title]:
    """Return the tournaments that a player has won: in a group, only those won there."""
    return await tournaments.titles(store.db.reader, player, chat.community_key or None)


async def champions_called(store: Store, chat: Chat, username: str) -> list[Profile]:
    """Return the champion who has this username. One who plays only friendly matches is in no ratings table."""
    named = await find_by_username(store, username)
    return [named] if named and await titles_of(store, named.id, chat) else []


async def minutes_used(store: Store, match_id: int) -> tuple[int, int] | None:
    """Return how long each seat of a tournament's match has taken over its turns."""
    row = await tournaments.get_match(store.db.reader, match_id)
    return (round(row.used0 / MINUTE), round(row.used1 / MINUTE)) if row else None
