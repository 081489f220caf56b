"""Taking a result back, so that every table is again the sum of the results that stand.

The results that came after it keep the changes that they were given.
"""

from dataclasses import replace
from itertools import takewhile

from bot.core.people import Chat
from bot.core.store import Transaction
from bot.features.club.actions import copy_to_results_chat, correct_line, season_period
from bot.features.match.actions import kept_boards
from bot.features.match.actions.saving import get_match, save_match
from bot.features.match.model.stored import EndReason, Overruling, Status, StoredMatch
from bot.features.rating.model import Tally, tally_of
from bot.messaging import notices
from storage import Session, clubs, ratings
from storage.ratings import ALL_TIME, Ladder, RatedResult, Standing

from .queries import month_of

TAKEN_BACK = "taken-back"
"""The kind of notice that announces a result taken back."""


def has_standing_result(stored: StoredMatch) -> bool:
    """Whether a match has ended with something to take back. A stopped session's finished games are results too."""
    if stored.taken_back or not stored.has_ended:
        return False
    if stored.match.money:
        return any(stored.match.score)
    return stored.end_reason is EndReason.OVERTIME or (
        stored.status is Status.FINISHED and stored.match.winner is not None
    )


async def take_back(tx: Transaction, match_id: int, chat: Chat, overruling: Overruling | None = None) -> bool:
    """Undo a match's result in ratings, tables, history and the results chat, and say so there and in `chat`.

    Returns False, having changed nothing, if no result of it stands. The caller has checked who may do this.
    """
    await tx.lock_players(*(await get_match(tx, match_id)).players)
    stored = await get_match(tx, match_id)  # With its players locked, it cannot end or be taken back meanwhile.
    if not has_standing_result(stored):
        return False
    await ratings.lock(tx.session, stored.chat.ladder_key)
    corrections: dict[int, tuple[int, float, float]] = {}
    for result in await ratings.results_of_all_games(tx.session, match_id):
        rating = await _remove(tx.session, result, await tally_of(tx.session, stored, result.game_number))
        earlier = corrections[result.seat][2] if result.seat in corrections else 0
        corrections[result.seat] = (result.seat, rating, earlier - result.change)
    await save_match(tx, stored, replace(stored, taken_back=True, overruling=overruling))
    await correct_line(tx, match_id)
    await kept_boards.correct(tx, match_id)
    detail = {"corrections": list(corrections.values())}
    await notices.post(tx, TAKEN_BACK, match_id, chat, detail=detail)
    await copy_to_results_chat(tx, TAKEN_BACK, match_id, chat, detail)
    return True


async def is_of_past_season(db: Session, result: RatedResult) -> bool:
    """Whether a result counts in the table of a season that has ended."""
    ladder = Ladder(result.community, result.variant, result.level)
    standing, _ = await _season_of(db, ladder, result, await ratings.results_in_ladder(db, ladder, result.player))
    return standing is not None and standing.period != ladder.period


async def _remove(db: Session, result: RatedResult, tally: Tally) -> float:
    """Take one player's result out of its season and its month. Returns their rating in that season."""
    ladder = Ladder(result.community, result.variant, result.level)
    history = await ratings.results_in_ladder(db, ladder, result.player)
    # A session's game that was removed before this one may have moved its rating.
    result = next(each for each in history if (each[:2], each.game_number) == (result[:2], result.game_number))
    await ratings.remove_result(db, result)

    standing, season = await _season_of(db, ladder, result, history)
    for later in season[: season.index(result)]:
        await ratings.add_result(db, later._replace(rating=later.rating - result.change))
    opponents = len({each.opponent for each in season if each is not result})
    month = month_of(result.at)
    monthly = await ratings.get_standing(db, ladder._replace(period=month), result.player)
    for old, counted in ((standing, season), (monthly, [each for each in history if month_of(each.at) == month])):
        if old and (rest := [each for each in counted if each is not result]):
            await ratings.put_standing(db, old, _without_result(old, result, tally, rest, opponents))
        elif old:
            await ratings.remove_standing(db, old)
    return (standing.score if standing else result.rating) - result.change


async def _season_of(
    db: Session, ladder: Ladder, result: RatedResult, history: list[RatedResult]
) -> tuple[Standing | None, list[RatedResult]]:
    """Find the standing that counts a result, and all that it counts. Each season holds the next so many results."""
    past = range((await clubs.get(db, ladder.community)).season - 1, 0, -1)
    for period in (ALL_TIME, *map(season_period, past)):
        if standing := await ratings.get_standing(db, ladder._replace(period=period), result.player):
            played = standing.wins + standing.losses
            season, history = history[:played], history[played:]
            if result in season:
                return standing, season
    return None, [result]


def _without_result(
    standing: Standing, result: RatedResult, tally: Tally, rest: list[RatedResult], opponents: int
) -> Standing:
    """Return a standing with one result taken out. `rest` is the results that it still counts, the latest first."""
    run = len(list(takewhile(lambda each: each.won == rest[0].won, rest)))
    return standing._replace(
        score=standing.score - result.change,
        experience=standing.experience - tally.length,
        wins=standing.wins - result.won,
        losses=standing.losses - (not result.won),
        points=standing.points - tally.points[result.seat],
        gammons=standing.gammons - tally.gammons[result.seat],
        reported=standing.reported - tally.reported,
        streak=run if rest[0].won else -run,
        played_at=rest[0].at,
        opponents=min(standing.opponents, opponents),
    )
