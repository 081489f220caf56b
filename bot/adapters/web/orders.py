"""Carries out a page's orders, by the same functions as the chat's buttons."""

from collections.abc import Awaitable, Callable, Iterable
from dataclasses import replace
from functools import partial
from typing import NoReturn

from bot.computer import Computer
from bot.core.people import Actor, Profile
from bot.core.store import Store
from bot.engine import OFF, Beavered, Doubled, Illegal, Match, Passed, Phase, Refusal, Took
from bot.engine.errors import N_
from bot.engine.explain import why_not
from bot.engine.position import point_name
from bot.engine.referee import current_stage, require_turn
from bot.features.coach.actions import lessons, reviews, studies
from bot.features.lobby.actions.rematch import rematch
from bot.features.match.actions import computer_turns, endings, presence, turns
from bot.features.match.model.stored import StoredMatch
from bot.features.match.screens.web_parts import Json, lookahead
from bot.messaging.platform import Platforms

from .catalogue import PHRASES
from .protocol import Order

_BEFORE_ROLLING = N_("You can double on your own turn, before you roll.")
_CUBE: dict[str, type[Doubled | Took | Passed | Beavered]] = {
    "double": Doubled,
    "take": Took,
    "pass": Passed,
    "beaver": Beavered,
}


class Orders:
    def __init__(self, store: Store, computer: Computer, platforms: Platforms) -> None:
        self._store = store
        self._computer = computer
        self.private_chat = platforms.private_chat

    async def carry_out(self, order: Order, actor: Actor, stored: StoredMatch, beside: Profile | None) -> Json:
        """Do what an order says, and return what its answer carries. `beside` is the other player at the device."""
        store, match_id, turn = self._store, stored.id, order.turn
        seat = stored.seat_of(actor.id)
        match order.do:
            case "tree":
                turns.seat_at(stored, actor, turn)
                match = turns.with_steps(stored.match, seat, order.steps)
                return {"tree": lookahead(match.tree, match.game.steps)[0]}
            case "done":
                await turns.done(store, actor, match_id, turn, order.steps)
            case "roll":
                await turns.roll(store, actor, match_id, turn)
            case verb if verb in _CUBE:
                await turns.use_cube(store, actor, match_id, turn, _CUBE[verb])
            case "why":
                turns.seat_at(stored, actor)
                _explain(stored, seat, order)
            case "resign":
                await endings.resign(store, actor, match_id, order.game, order.stake, order.value)
            case "accept" | "decline":
                await endings.answer_offer(store, actor, match_id, turn, 1 - seat, accept=order.do == "accept")
            case "concede":
                await endings.concede(store, actor, match_id)
            case "claim":
                await endings.claim(store, actor, match_id, turn)
            case "hold":
                await turns.hold_roll(store, actor, match_id)
            case "next":
                await _for_both(
                    partial(endings.next_game, store, match_id=match_id, game_number=order.game),
                    actor,
                    beside if stored.snapshot.ready is None else None,
                )
            case "end":
                await endings.end_session(store, actor, match_id, order.game)
            case "retry":
                await computer_turns.retry(store, actor, match_id)
            case "hint":
                await lessons.hint(store, self._computer, actor, match_id, turn)
            case "back":
                await lessons.take_back(store, actor, match_id, turn)
            case "anyway":
                await lessons.play_anyway(store, actor, match_id, turn, order.steps)
            case "say" if order.phrase in PHRASES:
                await presence.say(store, actor, match_id, order.phrase)
            case "rematch":
                await _for_both(
                    partial(rematch, store, self._computer, self.private_chat, match_id=match_id), actor, beside
                )
            case "review":
                return {
                    "study": studies.review_name(await reviews.order_for_board(store, self._computer, actor, stored))
                }
            case "follow":
                pass
            case _:
                raise Refusal("This page is out of date. Please reload it.")
        return {}


async def _for_both(act: Callable[[Actor], Awaitable[object]], actor: Actor, beside: Profile | None) -> None:
    """Of two at one device, one tap speaks for both."""
    await act(actor)
    if beside:
        await act(replace(actor, profile=beside, event=f"{actor.event}+"))


def _explain(stored: StoredMatch, seat: int, order: Order) -> None:
    """Raises the rule that stands in the way of a checker, or with no checker of the cube."""
    if order.source is None:
        raise Illegal(stored.match.why_no_double(seat) or _BEFORE_ROLLING)
    explain_move(stored.match, seat, order.steps, order.source, order.target)


def explain_move(
    match: Match, seat: int, steps: Iterable[tuple[int, int]], source: int, target: int | None
) -> NoReturn:
    require_turn(match, seat, Phase.MOVE)
    match = turns.with_steps(match, seat, steps)
    stage = current_stage(match)
    if match.tree.is_complete(stage):
        raise Illegal("Your play is complete. Press Done, or Undo.")
    if not stage[0].mover[source]:
        raise why_not(match.tree, stage, source, OFF)
    if target is not None and target >= source:
        move = f"{point_name(source)}/{point_name(target)}"
        raise Illegal("{move} goes backward: checkers travel from 24 toward 1.", move=move)
    raise why_not(match.tree, stage, source, max(source - stage[1][0], OFF) if target is None else target)
