"""Between games: saying that one is ready, and ending a money session."""

from dataclasses import replace

from bot.engine import Ended, Refusal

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
        return stored.with_next_game(store.dice)

    return await at_turn(store, actor, match_id, None, act)


async def end_session(store: Store, actor: Actor, match_id: int, game_number: int) -> StoredMatch:
    def act(stored: StoredMatch, seat: int) -> StoredMatch:
        _require_pause(stored, game_number)
        return stored.after(Ended(seat))

    return await at_turn(store, actor, match_id, None, act)


def _require_pause(stored: StoredMatch, game_number: int) -> None:
    if stored.between_games and stored.match.number == game_number:
        return
    if stored.match.money:
        raise Refusal("The next game has begun. The session can be ended when it is over.")
    raise Refusal("The next game has begun.")
