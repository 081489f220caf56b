"""Rating a finished match, within the limits that keep ratings honest."""

from dataclasses import replace

from bot.core.clocks import DAY
from bot.core.store import Transaction
from bot.engine import SINGLE_GAME
from bot.features.match.actions.giving_up import rating_checks
from bot.features.match.actions.saving import Change, on_match_change, save_match
from bot.features.match.model.rows import readable
from bot.features.match.model.stored import COMPUTER_SEAT, PAIR_GAIN, PAIR_LIMIT, EndReason, Origin, StoredMatch
from bot.features.rating.model import COMPUTER_RATINGS, START, Tally, has_barely_begun, rating_change, tally_of
from storage import Session, matches
from storage import ratings as stored_ratings
from storage.ratings import Ladder, RatedResult, Standing

from .queries import ESTABLISHED, month_of

_MOST_POINTS = 8


@on_match_change.add(20)
async def rate_result(tx: Transaction, change: Change) -> None:
    """Rate a result in the transaction that decides it, or note why not."""
    stored = change.new
    if not change.decides:
        return
    await tx.lock_players(*stored.players)
    winner = _winner(stored)
    if end_reason := await _why_unrated(tx.session, stored, winner, tx.now):
        await save_match(tx, stored, replace(stored, end_reason=end_reason))
    elif winner is not None:
        await stored_ratings.lock(tx.session, stored.chat.ladder_key)
        await _rate(tx.session, stored, winner, tx.now)


async def rate_ruling(tx: Transaction, stored: StoredMatch, winner: int) -> StoredMatch:
    """Rate a match that its deadline has just stopped, within the limits on any result."""
    await tx.lock_players(*stored.players)
    if await _why_unrated(tx.session, stored, winner, tx.now):
        return stored
    await stored_ratings.lock(tx.session, stored.chat.ladder_key)
    await _rate(tx.session, stored, winner, tx.now)
    return await save_match(tx, stored, replace(stored, rated_at_deadline=True))


async def rate_agreed(tx: Transaction, stored: StoredMatch) -> StoredMatch:
    """Rate a reported result that a director confirmed, now that both agree, within the limits on any result."""
    await tx.lock_players(*stored.players)
    agreed, winner = replace(stored, end_reason=None), _winner(stored)
    end_reason = await _why_unrated(tx.session, agreed, winner, tx.now)
    if end_reason is None and winner is not None:
        await stored_ratings.lock(tx.session, stored.chat.ladder_key)
        await _rate(tx.session, agreed, winner, tx.now)
    return await save_match(tx, stored, replace(stored, end_reason=end_reason))


@rating_checks.add()
async def loss_would_count(db: Session, stored: StoredMatch, seat: int, now: float) -> bool:
    """Whether giving up now would cost this seat rating."""
    if stored.between_games and stored.match.money:
        return False
    return not await _why_unrated(db, stored, 1 - seat, now)


def _winner(stored: StoredMatch) -> int | None:
    """The winner of the match, or in a money session of its latest game."""
    result = stored.match.game.result
    return result.winner if result and stored.match.money else stored.match.winner


async def _why_unrated(db: Session, stored: StoredMatch, winner: int | None, now: float) -> EndReason | None:
    """The reason why this result would not be rated, if there is one."""
    first, second = stored.players
    if stored.friendly:
        return EndReason.FRIENDLY
    if stored.end_reason is EndReason.NOT_AGREED:
        return EndReason.NOT_AGREED
    if stored.untimed:
        return EndReason.UNTIMED
    is_no_show = stored.has_ended and winner is not None and 1 - winner in stored.absent
    if is_no_show or (has_barely_begun(stored) and await _is_free_loss(db, stored, winner, now)):
        return EndReason.BARELY_BEGUN
    if stored.hinted and winner != COMPUTER_SEAT:
        return EndReason.HINTED
    if first and second:
        changes = [
            await stored_ratings.changes_against(db, *pair, now - DAY) for pair in ((first, second), (second, first))
        ]
        if max(map(len, changes)) >= PAIR_LIMIT:
            return EndReason.PAIR_LIMIT
        if winner is not None and _gain_left(changes[winner]) < 0.05:
            return EndReason.PAIR_GAIN
    return None


async def _is_free_loss(db: Session, stored: StoredMatch, winner: int | None, now: float) -> bool:
    """Whether a loss at the opening is free. A player has one a day, or restarting would buy any opening roll."""
    if winner is None or stored.is_computer(1 - winner):
        return True
    if stored.origin is Origin.ARRANGED or stored.match.money:
        return False
    for seat in (0, 1):
        earlier = await matches.ended_since(db, stored.players[1 - winner] or "", now - DAY, seat)
        unplayed = readable(row for row in earlier if row.remark == EndReason.BARELY_BEGUN)
        if any(each.match.winner == 1 - seat for each in unplayed):
            return False
    return True


def _gain_left(changes: list[float]) -> float:
    """How much more a player may gain today from an opponent, after these changes against them."""
    return PAIR_GAIN - sum(change for change in changes if change > 0)


async def _rate(db: Session, stored: StoredMatch, winner: int, now: float) -> None:
    """Store each player's result, and add it to their season's and their month's standings."""
    match, people = stored.match, stored.players
    game_number = match.number if match.money else 0
    tally = await tally_of(db, stored, game_number)
    paid = match.game.result.points if match.game.result else match.game.cube.value
    length, stakes = tally.length, min(paid, _MOST_POINTS) if match.length == SINGLE_GAME else 1

    ladder = Ladder(stored.chat.ladder_key, match.variant.name, stored.level or "")
    before = [
        (player and await stored_ratings.get_standing(db, ladder, player)) or Standing(*ladder, "", START)
        for player in people
    ]
    ratings = [before[0].score, COMPUTER_RATINGS[stored.level] if stored.level else before[1].score]
    changes = [
        stakes * rating_change(ratings[seat], before[seat].experience, ratings[1 - seat], length, won=seat == winner)
        for seat in (0, 1)
    ]
    share = 1.0
    if (gainer := people[winner]) and (loser := people[1 - winner]):
        share = min(
            share, _gain_left(await stored_ratings.changes_against(db, gainer, loser, now - DAY)) / changes[winner]
        )

    for seat, player in enumerate(people):
        if player is None:
            continue
        change = changes[seat] * share
        rating, won, opponent = ratings[seat] + change, seat == winner, people[1 - seat]
        result = RatedResult(
            stored.id,
            seat,
            player,
            opponent,
            *ladder[:3],
            won,
            rating,
            change,
            now,
            game_number=game_number,
            capped=share < 1,
        )
        await stored_ratings.add_result(db, result)
        opponents = before[seat].opponents
        if not stored.level and opponents < ESTABLISHED:
            # Any earlier results are a past season's.
            opponents = await stored_ratings.count_opponents(
                db, ladder, player, before[seat].wins + before[seat].losses + 1
            )
        for period, start in ((ladder, START), (ladder._replace(period=month_of(now)), 0.0)):
            old = await stored_ratings.get_standing(db, period, player)
            new = _with_result(old or Standing(*period, player, start), result, tally)
            await stored_ratings.put_standing(db, old, new._replace(opponents=opponents))


def _with_result(standing: Standing, result: RatedResult, tally: Tally) -> Standing:
    """Return a standing with one more result."""
    return standing._replace(
        score=standing.score + result.change,
        experience=standing.experience + tally.length,
        wins=standing.wins + result.won,
        losses=standing.losses + (not result.won),
        points=standing.points + tally.points[result.seat],
        gammons=standing.gammons + tally.gammons[result.seat],
        reported=standing.reported + tally.reported,
        streak=max(standing.streak, 0) + 1 if result.won else min(standing.streak, 0) - 1,
        played_at=result.at,
    )
