"""Finding a player's matches, and reading a match's past."""

import json
from collections.abc import Awaitable, Callable
from typing import NamedTuple

from bot.core.hooks import Hook
from bot.core.jobs import Job
from bot.core.people import Actor, Chat
from bot.core.store import Store
from bot.engine import Event, Match, Record, Refusal
from bot.engine.codec import load_event
from bot.features.match.model.rows import from_row, readable
from bot.features.match.model.snapshot import Snapshot
from bot.features.match.model.stored import StoredMatch
from bot.i18n.language import Language
from bot.i18n.text import Text
from storage import Session, matches, ratings, work
from storage.matches import MatchRow
from storage.ratings import RatedResult

AUTO_REVIEW = "auto-review"
"""The job that reviews a finished match unasked."""

result_notes = Hook[Callable[[Store, StoredMatch, Language], Awaitable[Text]]]()
"""Each returns a line, or (), for an ended match's boards. `announce_match` has web boards read it again."""
open_results = Hook[Callable[[Store, StoredMatch], Awaitable[bool]]]()
"""Each says whether an ended match's result may yet be overruled. Its views are kept until then, to be corrected."""
replays = Hook[Callable[[Store, StoredMatch], Awaitable[StoredMatch | None]]]()
"""Each returns the match in progress that is played in place of an ended one, if it knows of any."""


async def open_of(db: Session, player: str) -> list[StoredMatch]:
    """A player's waiting and live matches, the last touched first."""
    found = readable(await matches.open_of(db, player))
    return sorted(
        found,
        key=lambda stored: (stored.seats[stored.seat_of(player)].touched or stored.created_at, stored.id),
        reverse=True,
    )


async def open_here(store: Store, player: str, chat: Chat) -> list[StoredMatch]:
    """The player's open matches that a command here can mean, the likeliest first.

    In a group these are that chat's. In private they are all: live ones first, then those shown here, then by touch.
    """
    found = await open_of(store.db.reader, player)
    if not chat.private:
        return [stored for stored in found if stored.chat.is_same(chat)]
    shown = {view.match_id for view in await matches.views_in(store.db.reader, chat.key)}
    return sorted(found, key=lambda stored: (stored.is_waiting, stored.id not in shown))


async def open_in_community(store: Store, player: str, chat: Chat) -> list[StoredMatch]:
    """The player's open matches in this chat, and after them those in the community's other chats."""
    here = await open_here(store, player, chat)
    others = [] if chat.private else await open_of(store.db.reader, player)
    return here + [
        each for each in others if each.chat.community_key == chat.community_key and not each.chat.is_same(chat)
    ]


async def live_in(store: Store, chat: Chat, limit: int) -> list[StoredMatch]:
    found = readable(await matches.open_in(store.db.reader, chat.key, chat.topic, limit))
    return [stored for stored in found if stored.is_live]


async def last_finished(store: Store, actor: Actor) -> StoredMatch | None:
    """Return the actor's last finished match. A group sees only those of its own community."""
    row = await matches.last_finished(store.db.reader, actor.id, actor.chat.community_key or None)
    return from_row(row) if row else None


async def require_finished(store: Store, actor: Actor) -> StoredMatch:
    if stored := await last_finished(store, actor):
        return stored
    if any(each.reported for each in (await finished_page(store, actor.chat, actor.id, 0, 1)).matches):
        raise Refusal("That match was played over the board, so I have its score and no moves.")
    raise Refusal("You have no finished match here yet. Start one with /play.")


async def record_of(store: Store, stored: StoredMatch, names: tuple[str, str]) -> Record:
    events = tuple(load_event(json.loads(event)) for event in await matches.events(store.db.reader, stored.id))
    start = stored.start or Match.new(stored.match.variant, stored.match.length, money=stored.match.money)
    return Record(names, start, events)


async def events_since(db: Session, stored: StoredMatch, first: int) -> list[Event]:
    """Return the match's events after the first so many, from memory if it has them."""
    if (spare := len(stored.last_events) - (stored.events - first)) >= 0:
        return [*stored.last_events[spare:]]
    return [
        load_event(json.loads(event)) for event in await matches.events_between(db, stored.id, first, stored.events)
    ]


async def games_of(db: Session, stored: StoredMatch) -> list[Snapshot]:
    """Each game as it ended, and the present one as it stands."""
    return [*map(Snapshot.loads, await matches.games(db, stored.id)), stored.snapshot]


class Page(NamedTuple):
    matches: list[StoredMatch]
    has_more: bool


async def live_page(store: Store, chat: Chat, page: int, size: int, *, other_than: str) -> Page:
    """Return a page of the live matches in this chat's community, without one player's."""
    return _page(await matches.live_in(store.db.reader, chat.community_key, other_than, page * size, size + 1), size)


async def finished_page(store: Store, chat: Chat, player: str | None, page: int, size: int) -> Page:
    """Return a page of a player's finished matches, or with None the community's. A group sees only its own."""
    db, community, window = store.db.reader, chat.community_key, (page * size, size + 1)
    if player is None:
        return _page(await matches.finished_in(db, community, *window) if community else [], size)
    return _page(await matches.finished_of(db, player, community or None, *window), size)


def require_readable(stored: StoredMatch, player: str, chat: Chat) -> None:
    """Refuse unless the match has been played, and this is one of its players or its own community."""
    if chat.private or chat.community_key != stored.chat.community_key:
        stored.seat_of(player)
    if stored.reported:
        raise Refusal("That match was played over the board, so I have its score and no moves.")
    if not (stored.has_ended and stored.has_begun):
        raise Refusal("Finish this match first.")


def _page(rows: list[MatchRow], size: int) -> Page:
    return Page(readable(rows[:size]), len(rows) > size)


async def results_of(store: Store, match_id: int, match: Match) -> tuple[RatedResult, ...]:
    """Return what this state has done to ratings: each game of a money session is rated, and else only the end."""
    if not (match.game.result and (match.money or match.is_over)):
        return ()
    return tuple(await ratings.results_of_match(store.db.reader, match_id, match.number if match.money else 0))


async def awaits_rates(store: Store, shown: StoredMatch) -> bool:
    """Whether an ended match's result is to be drawn again: its review is still due, or has come meanwhile."""
    if await work.exists(store.reader, Job(AUTO_REVIEW, shown.id)):
        return True
    row = await matches.get(store.reader, shown.id)
    return row is not None and from_row(row).public_version > shown.public_version


async def notes_of(store: Store, stored: StoredMatch, t: Language) -> tuple[Text, ...]:
    """Return what other features have made of an ended match's result."""
    return tuple(filter(None, [await note(store, stored, t) for note in result_notes])) if stored.has_ended else ()


async def is_settled(store: Store, shown: StoredMatch) -> bool:
    """Whether an ended match's result, as it was shown, will never have to be drawn again."""
    return not any([await is_open(store, shown) for is_open in open_results]) and not await awaits_rates(store, shown)
