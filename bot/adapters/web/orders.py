"""Carrying out a page's orders: moving checkers, phrases, talk, the rules, and the match's listed actions."""

from collections.abc import Iterable
from dataclasses import replace
from typing import NoReturn

from bot.computer import Computer
from bot.core.people import Actor, Profile
from bot.core.store import Store
from bot.engine import OFF, Illegal, Match, Phase, Refusal, Variant
from bot.engine.errors import N_
from bot.engine.explain import why_not
from bot.engine.position import point_name
from bot.engine.referee import current_stage, require_turn
from bot.features.coach.screens.lessons import rules_screen
from bot.features.match.action_list import (
    MatchAction,
    Response,
    SeatState,
    Tap,
    action_named,
)
from bot.features.match.actions import presence, turns
from bot.features.match.model.stored import StoredMatch
from bot.features.match.screens.web_parts import Json, lookahead, words
from bot.features.talk import actions as talk
from bot.features.talk.screens import said_text
from bot.i18n.text import Style
from bot.messaging import registry
from bot.messaging.appearance import appearance_of
from bot.messaging.platform import Platforms

from .catalogue import PHRASES
from .home.views import screen_view
from .protocol import Order

_BEFORE_ROLLING = N_("You can double on your own turn, before you roll.")
_OUT_OF_DATE = N_("This page is out of date. Please reload it.")


class Orders:
    """Carries out orders with the same functions as the chat's buttons."""

    def __init__(self, store: Store, computer: Computer, platforms: Platforms) -> None:
        self._store = store
        self._computer = computer
        self._platforms = platforms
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
            case "why":
                turns.seat_at(stored, actor)
                _explain(stored, seat, order)
            case "say" if order.phrase in PHRASES:
                await presence.say(store, actor, match_id, order.phrase)
            case "agree":
                await talk.agree(store, actor, match_id)
            case "stop-talk":
                await talk.withdraw(store, actor, match_id)
            case "talk":
                text = await talk.send(store, actor, match_id, str(dict(order).get("text", "")))
                return {"said": words(said_text(stored.names[seat], text))}
            case "rules":
                return {"rules": await _rules_page(actor, stored.match.variant, order.page)}
            case "follow":
                pass
            case name if action := action_named(name):
                return await self._perform(action, order, actor, stored, beside)
            case _:
                raise Refusal(_OUT_OF_DATE)
        return {}

    async def _perform(
        self, action: MatchAction, order: Order, actor: Actor, stored: StoredMatch, beside: Profile | None
    ) -> Json:
        tap = Tap(actor, stored.id, self._store, self._computer, self._platforms)
        fields = _fields(action, order, stored.id, actor.id)
        response = await action.perform(tap, *fields) or Response()
        if (
            beside
            and action.for_both
            and all(action.is_offered(SeatState(stored, seat, tap.t, True)) for seat in (0, 1))
        ):
            await action.perform(tap._replace(actor=replace(actor, profile=beside, event=f"{actor.event}+")), *fields)
        if links := [span for span in response.note if span.style is Style.LINK]:
            advice = tuple(span for span in response.note if span not in links)
            return {"link": {"address": links[0].text, "advice": words(advice)}}
        return {"study": response.study} if response.study else {}


async def _rules_page(actor: Actor, variant: Variant, number: int) -> Json:
    """Return a page of /rules, for a board's menu."""
    screen = await rules_screen(actor.id, variant, number, appearance_of(actor.profile))
    title, _, *text = screen.text
    picture = screen_view(screen)["picture"]
    return {"title": title.text, "text": words(tuple(text)), "picture": picture, "pages": len(variant.pages)}


def _fields(action: MatchAction, order: Order, match_id: int, player: str) -> list[int | str]:
    """Return an order's fields, checked as those of the action's button in a chat are."""
    owner = [player] if action.button.owned else []
    try:
        values = dict(order)
        token = action.button(*owner, match_id, *(values[name] for name in action.field_names))
        return registry.parse_token(token, player)[1][1:]
    except (KeyError, Refusal):
        raise Refusal(_OUT_OF_DATE) from None


def _explain(stored: StoredMatch, seat: int, order: Order) -> None:
    """Raise the rule that forbids a checker's move, or with no checker the rule that forbids a double."""
    if order.source is None:
        raise Illegal(stored.match.why_no_double(seat) or _BEFORE_ROLLING)
    explain_move(stored.match, seat, order.steps, order.source, order.target)


def explain_move(
    match: Match, seat: int, steps: Iterable[tuple[int, int]], source: int, target: int | None
) -> NoReturn:
    """Raise the rule that keeps a checker from this target, or with none from moving at all, after these steps."""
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
