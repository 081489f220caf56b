"""Reading the tables: a page of a leaderboard, and one player's records."""

from datetime import UTC, datetime
from typing import NamedTuple

from bot.core.people import Profile
from bot.core.store import Store
from bot.engine.typed import folded
from bot.features.rating.model import START
from storage import accounts, coach, ratings
from storage.ratings import ALL_TIME as ALL_TIME
from storage.ratings import HeadToHead as HeadToHead
from storage.ratings import Ladder as Ladder
from storage.ratings import RatedResult as RatedResult
from storage.ratings import Standing as Standing

PAGE = 10
ESTABLISHED = 3
"""A rating between people is provisional until it rests on this many opponents."""
_MOST_SEARCHED = 5000
_GRAPH_MATCHES = 100
_OPPONENTS = 5
_REVIEWS = 5


class Line(NamedTuple):
    """One player's place in a leaderboard."""

    rank: int
    standing: Standing
    profile: Profile | None


class Page(NamedTuple):
    """One page of a leaderboard."""

    lines: list[Line]
    mine: Line | None
    """The reader's own line, wherever it stands."""
    has_more: bool


class Records(NamedTuple):
    """A player's place, rating history, most met opponents and latest error rates in one table."""

    rank: int
    curve: list[tuple[datetime, float]]
    rivals: list[HeadToHead]
    error_rates: list[float]


def month_of(moment: float) -> str:
    """The period of the monthly table that a moment falls in."""
    return datetime.fromtimestamp(moment, UTC).strftime("%Y-%m")


def is_provisional(standing: Standing) -> bool:
    return not standing.level and standing.opponents < ESTABLISHED


async def page_of(store: Store, ladder: Ladder, page: int, reader: Profile) -> Page:
    db = store.db.reader
    found = await ratings.page(db, ladder, page * PAGE, PAGE + 1)
    profiles = await accounts.get_many(db, [standing.player for standing in found]) | {reader.id: reader}
    ranked = enumerate(found[:PAGE], page * PAGE + 1)
    lines = [Line(rank, standing, profiles.get(standing.player)) for rank, standing in ranked]
    mine = next((line for line in lines if line.standing.player == reader.id), None)
    if mine is None and (standing := await ratings.get_standing(db, ladder, reader.id)):
        mine = Line(await ratings.rank(db, standing), standing, reader)
    return Page(lines, mine, len(found) > PAGE)


async def first_variant(store: Store, community: str, usual: str, player: str) -> str:
    """The game to open: the usual one, unless its table is empty and the player is in another's."""
    mine = [standing.variant for standing in await standings_of(store, player, community)]
    if not mine or usual in mine or (community and await _has_players(store, Ladder(community, usual))):
        return usual
    return mine[0]


async def first_level(store: Store, community: str, variant: str, player: str) -> str:
    """The table to open: play between people, unless only the player's games against the computer fill one."""
    mine = [standing for standing in await standings_of(store, player, community) if standing.variant == variant]
    if mine and not (community and await _has_players(store, Ladder(community, variant))):
        return mine[0].level
    return ""


async def _has_players(store: Store, ladder: Ladder) -> bool:
    return bool(await ratings.page(store.db.reader, ladder, 0, 1))


async def standings_of(store: Store, player: str, community: str) -> list[Standing]:
    """A player's standings in the community's current season, the latest played first."""
    held = await ratings.standings_of(store.db.reader, player)
    return [standing for standing in held if (standing.community, standing.period) == (community, ALL_TIME)]


async def past_rivals(store: Store, player: str, community: str, variant: str | None) -> dict[str, list[HeadToHead]]:
    """A player's head-to-head records of all seasons here, by game: in `variant`, or in each that they have played."""
    db = store.db.reader
    played = [each.variant for each in await ratings.standings_of(db, player) if each.community == community]
    return {
        name: await ratings.head_to_head(db, Ladder(community, name), player, _OPPONENTS)
        for name in dict.fromkeys(played)
        if variant in (None, name)
    }


async def rated_players(store: Store, community: str, name: str) -> list[Profile]:
    """The players in the community's tables with this username, or else this name, or else this first name."""
    name = folded(name).removeprefix("@")
    if exact := await accounts.rated_in(store.db.reader, community, name):
        return [exact]
    members = await accounts.all_rated_in(store.db.reader, community, _MOST_SEARCHED)
    whole = [member for member in members if folded(member.name) == name]
    return whole or [member for member in members if folded(member.name).startswith(f"{name} ")]


async def records_of(store: Store, standing: Standing) -> Records:
    db, ladder, player = store.db.reader, standing.ladder, standing.player
    # Any earlier results are a past season's.
    history = await ratings.latest_results(db, ladder, player, min(_GRAPH_MATCHES, standing.wins + standing.losses))
    first = (history[0].at, history[0].rating - history[0].change) if history else (standing.played_at, START)
    return Records(
        await ratings.rank(db, standing),
        [(datetime.fromtimestamp(at, UTC), rating) for at, rating in (first, *((r.at, r.rating) for r in history))],
        [] if ladder.level else await ratings.head_to_head(db, ladder, player, _OPPONENTS),
        await coach.error_rates(db, player, ladder.variant, _REVIEWS),
    )
