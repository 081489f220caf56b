"""Between the games of a money session. Either player may end it, so the next game waits for both."""

from dataclasses import replace

from bot.engine import Ended, Opened, Refusal

from ..people import Actor
from ..store import Store
from .stored import StoredMatch
from .turns import at_turn


async def next_game(store: Store, actor: Actor, match_id: int, game_number: int) -> StoredMatch:
    def act(stored: StoredMatch, seat: int) -> StoredMatch:
        _require_pause(stored, game_number)
        if stored.snapshot.ready == seat:
            raise Refusal("You are ready. The next game begins when your opponent is too.")
        if stored.snapshot.ready is None and not stored.level:
            return replace(stored, snapshot=replace(stored.snapshot, ready=seat))
        # Each game is rated, or not, by itself.
        first, second = (each._replace(has_moved=False) for each in stored.seats)
        fresh = replace(stored, seats=(first, second), remark=None, hinted=False)
        return fresh.after(Opened(fresh.next_roll(store.dice)))

    return await at_turn(store, actor, match_id, None, act)


async def end_session(store: Store, actor: Actor, match_id: int, game_number: int) -> StoredMatch:
    def act(stored: StoredMatch, seat: int) -> StoredMatch:
        _require_pause(stored, game_number)
        return stored.after(Ended(seat))

    return await at_turn(store, actor, match_id, None, act)


def _require_pause(stored: StoredMatch, game_number: int) -> None:
    if not stored.between_games or stored.match.number != game_number:
        raise Refusal("The next game has begun. The session can be ended when it is over.")
