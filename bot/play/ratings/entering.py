"""Entering a finished match in the tables."""

from dataclasses import replace

from bot.engine import SINGLE_GAME, Ending, Result
from storage import Session, results, standings
from storage.results import RatedResult
from storage.standings import Ladder, Standing

from ..matches.finding import games_of
from ..matches.pace import DAY
from ..matches.stored import COMPUTER_SEAT, Remark, Status, StoredMatch
from ..news import Change
from ..store import Transaction
from .formula import COMPUTER_RATINGS, START, rating_change
from .tables import month_of

PAIR_LIMIT = 10
"""Rated matches between the same two people in any 24 hours."""
_MOST_POINTS = 8


async def follow(tx: Transaction, change: Change) -> None:
    """Rate a match in the transaction that finishes it, or note why not."""
    stored = change.new
    if not (change.ends and stored.status is Status.FINISHED):
        return
    await tx.lock_players(*stored.players)
    if remark := await _why_unrated(tx.session, stored, tx.now):
        await tx.save(stored, replace(stored, remark=remark))
    else:
        await _rate(tx.session, stored, tx.now)


async def _why_unrated(db: Session, stored: StoredMatch, now: float) -> Remark | None:
    first, second = stored.players
    if not all(seat.has_moved for seat in stored.seats):
        return Remark.BARELY_BEGUN
    if stored.hinted and stored.match.winner != COMPUTER_SEAT:
        return Remark.HINTED
    if first and second and await results.between(db, first, second, now - DAY) >= PAIR_LIMIT:
        return Remark.PAIR_LIMIT
    return None


async def _rate(db: Session, stored: StoredMatch, now: float) -> None:
    """A draw changes nothing."""
    match = stored.match
    if match.winner is None:
        return
    games = await games_of(db, stored)
    decided = [result for game in games if (result := game.match.game.result) and result.winner is not None]
    length = len(decided) if match.scoring.rated_by_games else max(match.length, 1)
    stakes = min(decided[-1].points, _MOST_POINTS) if match.length == SINGLE_GAME else 1

    ladder = Ladder(stored.chat.community_key, match.variant.name, stored.level or "")
    before = [await standings.get(db, ladder, player) if player else None for player in stored.players]
    ratings = [standing.score if standing else START for standing in before]
    if stored.level:
        ratings[COMPUTER_SEAT] = COMPUTER_RATINGS[stored.level]
    for seat, (player, standing) in enumerate(zip(stored.players, before, strict=True)):
        if player is None:
            continue
        won, experience = seat == match.winner, standing.experience if standing else 0
        change = stakes * rating_change(ratings[seat], experience, ratings[1 - seat], length, won=won)
        gammons = sum(_is_gammon(stored, result) for result in decided if result.winner == seat)
        for period, start in ((ladder, START), (ladder._replace(period=month_of(now)), 0.0)):
            old = await standings.get(db, period, player)
            new = old or Standing(*period, player, start)
            new = new._replace(
                score=new.score + change,
                experience=new.experience + length,
                wins=new.wins + won,
                losses=new.losses + (not won),
                points=new.points + match.score[seat],
                gammons=new.gammons + gammons,
                streak=max(new.streak, 0) + 1 if won else min(new.streak, 0) - 1,
                played_at=now,
            )
            await standings.put(db, old, new)
        opponent, rating = stored.players[1 - seat], ratings[seat] + change
        await results.add(db, RatedResult(stored.id, seat, player, opponent, *ladder[:3], won, rating, change, now))


def _is_gammon(stored: StoredMatch, result: Result) -> bool:
    return result.value in stored.match.scoring.names and result.ending in (Ending.BORNE_OFF, Ending.RESIGNED)
