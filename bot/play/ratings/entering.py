"""Entering a finished match in the tables."""

from dataclasses import replace
from typing import NamedTuple

from bot.engine import SINGLE_GAME, Ending, Result
from storage import Session, matches, results, standings
from storage.results import RatedResult
from storage.standings import Ladder, Standing

from ..matches.finding import games_of
from ..matches.pace import DAY
from ..matches.stored import COMPUTER_SEAT, Remark, StoredMatch
from ..news import Change
from ..store import Store, Transaction
from .formula import COMPUTER_RATINGS, START, rating_change
from .tables import ESTABLISHED, month_of

PAIR_LIMIT = 10
"""Rated results between the same two people in any 24 hours."""
PAIR_GAIN = 150
"""The most that one player gains from another in any 24 hours, over all tables."""
_MOST_POINTS = 8


async def follow(tx: Transaction, change: Change) -> None:
    """Rate a result in the transaction that decides it, or note why not."""
    stored = change.new
    if not change.decides:
        return
    await tx.lock_players(*stored.players)
    winner = _winner(stored)
    if remark := await _why_unrated(tx.session, stored, winner, tx.now):
        await tx.save(stored, replace(stored, remark=remark))
    elif winner is not None:
        await standings.lock(tx.session, stored.chat.community_key)
        await _rate(tx.session, stored, winner, tx.now)


async def loss_would_count(store: Store, stored: StoredMatch, seat: int) -> bool:
    """Whether giving up now would cost this seat rating."""
    if stored.between_games and stored.match.money:
        return False
    return not await _why_unrated(store.db.reader, stored, 1 - seat, store.uptime.now())


def _winner(stored: StoredMatch) -> int | None:
    result = stored.match.game.result
    return result.winner if result and stored.match.money else stored.match.winner


async def _why_unrated(db: Session, stored: StoredMatch, winner: int | None, now: float) -> Remark | None:
    first, second = stored.players
    if stored.friendly:
        return Remark.FRIENDLY
    if not all(seat.has_moved for seat in stored.seats) and await _may_walk_away(db, stored, winner, now):
        return Remark.BARELY_BEGUN
    if stored.hinted and winner != COMPUTER_SEAT:
        return Remark.HINTED
    if first and second:
        changes = [await results.changes_against(db, *pair, now - DAY) for pair in ((first, second), (second, first))]
        if max(map(len, changes)) >= PAIR_LIMIT:
            return Remark.PAIR_LIMIT
        if winner is not None and _room(changes[winner]) < 0.05:
            return Remark.PAIR_GAIN
    return None


async def _may_walk_away(db: Session, stored: StoredMatch, winner: int | None, now: float) -> bool:
    """From the computer only once a day, or restarting would buy any opening roll. Nor from a session's later games."""
    if not stored.level or winner != COMPUTER_SEAT:
        return True
    earlier = await matches.ended_since(db, stored.players[0] or "", now - DAY)
    return not stored.match.money and not any(row.level and row.remark == Remark.BARELY_BEGUN for row in earlier)


def _room(changes: list[float]) -> float:
    return PAIR_GAIN - sum(change for change in changes if change > 0)


async def _rate(db: Session, stored: StoredMatch, winner: int, now: float) -> None:
    match, people = stored.match, stored.players
    games = [stored.snapshot] if match.money else await games_of(db, stored)
    decided = [result for game in games if (result := game.match.game.result) and result.winner is not None]
    length = len(decided) if match.scoring.rated_by_games else max(match.length, 1)
    stakes = min(decided[-1].points, _MOST_POINTS) if match.length == SINGLE_GAME else 1

    ladder = Ladder(stored.chat.community_key, match.variant.name, stored.level or "")
    before = [(player and await standings.get(db, ladder, player)) or Standing(*ladder, "", START) for player in people]
    ratings = [before[0].score, COMPUTER_RATINGS[stored.level] if stored.level else before[1].score]
    changes = [
        stakes * rating_change(ratings[seat], before[seat].experience, ratings[1 - seat], length, won=seat == winner)
        for seat in (0, 1)
    ]
    share = 1.0
    if (gainer := people[winner]) and (loser := people[1 - winner]):
        share = min(share, _room(await results.changes_against(db, gainer, loser, now - DAY)) / changes[winner])

    for seat, player in enumerate(people):
        if player is None:
            continue
        change, won = changes[seat] * share, [result for result in decided if result.winner == seat]
        points = sum(result.points for result in won)
        entry = RatedResult(
            *(
                stored.id,
                seat,
                player,
                people[1 - seat],
                *ladder[:3],
                seat == winner,
                ratings[seat] + change,
                change,
                now,
            ),
            game_number=match.number if match.money else 0,
            capped=share < 1,
        )
        await results.add(db, entry)
        opponents = before[seat].opponents
        if not stored.level and opponents < ESTABLISHED:
            # Any earlier results are a past season's.
            opponents = await results.opponents(db, ladder, player, before[seat].wins + before[seat].losses + 1)
        gained = _Gained(length, min(points, match.length or points), sum(_is_gammon(stored, result) for result in won))
        for period, start in ((ladder, START), (ladder._replace(period=month_of(now)), 0.0)):
            old = await standings.get(db, period, player)
            new = _with(old or Standing(*period, player, start), entry, gained)
            await standings.put(db, old, new._replace(opponents=opponents))


class _Gained(NamedTuple):
    experience: int
    points: int
    """No more than a match was played to."""
    gammons: int


def _with(standing: Standing, entry: RatedResult, gained: _Gained) -> Standing:
    return standing._replace(
        score=standing.score + entry.change,
        experience=standing.experience + gained.experience,
        wins=standing.wins + entry.won,
        losses=standing.losses + (not entry.won),
        points=standing.points + gained.points,
        gammons=standing.gammons + gained.gammons,
        streak=max(standing.streak, 0) + 1 if entry.won else min(standing.streak, 0) - 1,
        played_at=entry.at,
    )


def _is_gammon(stored: StoredMatch, result: Result) -> bool:
    return result.value in stored.match.scoring.names and result.ending in (Ending.BORNE_OFF, Ending.RESIGNED)
