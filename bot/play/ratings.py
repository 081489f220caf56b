"""The FIBS rating formula, and entering a finished match in the tables."""

import math
from datetime import UTC, datetime

from bot.engine import SINGLE_GAME, Ending, Result
from storage import Session, matches, results, standings
from storage.results import ResultRow
from storage.standings import Ladder, Standing

from .board import Board
from .pace import DAY
from .table import COMPUTER_SEAT, Remark, Table

START = 1500.0
COMPUTER_RATINGS = {"easy": 1200.0, "medium": 1600.0, "hard": 2000.0}
"""Fixed by convention. Each level has a table of its own, so these only set its scale."""
PAIR_LIMIT = 10
"""Rated matches between the same two people in any 24 hours."""
_MOST_POINTS = 8
_BOTH_MOVED = 0b11


def rating_change(rating: float, experience: int, opponent: float, length: int, *, won: bool) -> float:
    """What a match of this length does to a player's rating. `experience` is from before it."""
    root = math.sqrt(length)
    chance = 1 / (10 ** ((opponent - rating) * root / 2000) + 1)
    weight = max(1, 5 - (experience + length) / 100)
    return 4 * weight * root * (won - chance)


def month_of(moment: float) -> str:
    return datetime.fromtimestamp(moment, UTC).strftime("%Y-%m")


async def why_unrated(db: Session, table: Table, now: float) -> Remark | None:
    first, second = table.players
    if table.row.moved != _BOTH_MOVED:
        return Remark.BARELY_BEGUN
    if table.row.hinted and table.match.winner != COMPUTER_SEAT:
        return Remark.HINTED
    if first and second and await results.between(db, first, second, now - DAY) >= PAIR_LIMIT:
        return Remark.PAIR_LIMIT
    return None


async def rate(db: Session, table: Table, now: float) -> None:
    """Enter a finished match, within the transaction that finishes it. A draw changes nothing."""
    match, row = table.match, table.row
    if match.winner is None:
        return
    boards = [*map(Board.loads, await matches.games(db, table.id)), table.board]
    decided = [result for board in boards if (result := board.match.game.result) and result.winner is not None]
    length = len(decided) if match.scoring.rated_by_games else max(match.length, 1)
    stakes = min(decided[-1].points, _MOST_POINTS) if match.length == SINGLE_GAME else 1

    ladder = Ladder(row.community, match.variant.name, row.level)
    before = [await standings.get(db, ladder, player) if player else None for player in table.players]
    ratings = [standing.score if standing else START for standing in before]
    if row.level:
        ratings[COMPUTER_SEAT] = COMPUTER_RATINGS[row.level]
    for seat, (player, standing) in enumerate(zip(table.players, before, strict=True)):
        if player is None:
            continue
        won, experience = seat == match.winner, standing.experience if standing else 0
        change = stakes * rating_change(ratings[seat], experience, ratings[1 - seat], length, won=won)
        gammons = sum(_is_gammon(table, result) for result in decided if result.winner == seat)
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
        opponent, rating = table.players[1 - seat], ratings[seat] + change
        await results.add(db, ResultRow(table.id, seat, player, opponent, *ladder[:3], won, rating, change, now))


def _is_gammon(table: Table, result: Result) -> bool:
    return result.value in table.match.scoring.names and result.ending in (Ending.BORNE_OFF, Ending.RESIGNED)
