"""The list of what a player can do in a match, which chat buttons, /resign and the web board all read.

An entry is a function that does the action, under `@match_action`. Moving checkers is not among them, because the
chat does that by buttons and the web board by hand.
"""

import inspect
from bisect import insort
from collections.abc import Awaitable, Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from enum import StrEnum
from functools import partial
from typing import NamedTuple, TypeVar

from bot.computer import Computer
from bot.core.people import Actor
from bot.core.store import Store
from bot.engine import Refusal
from bot.features.match.actions.saving import get_match
from bot.features.match.model.stored import StoredMatch
from bot.i18n.language import Language
from bot.i18n.text import Text
from bot.messaging import registry
from bot.messaging.appearance import appearance_of
from bot.messaging.context import Context
from bot.messaging.menus import cancel_button
from bot.messaging.platform import Platforms
from bot.messaging.registry import ButtonType
from bot.messaging.screen import Button, Screen, Tone

ASK = ButtonType("ask", "nww", on_board=True)
"""Stands under the board for an action that asks first. It names the match, the action and the action's fields."""


class Placement(StrEnum):
    """Where an action's buttons stand on the web board. In a chat they are in the board's last row."""

    MAIN = "main"
    """In Done's place."""
    SIDE = "side"
    """Beside that. In a chat they give way to answers."""
    ANSWER = "answer"
    """The answers to something that the player has been asked."""
    RESULT = "result"
    """Under a game's result."""
    MENU = "menu"
    """In the board's menu, and in a chat under /resign."""


@dataclass(slots=True)
class SeatState:
    """A match from one seat: all that decides which actions its player is offered."""

    stored: StoredMatch
    seat: int
    t: Language
    on_web: bool = False
    shares_device: bool = False
    loss_is_rated: bool = False
    """Known only where the menu is shown."""
    rematch: StoredMatch | None = None
    """Known only on the web board."""
    in_play: bool = field(init=False)
    is_to_act: bool = field(init=False)

    def __post_init__(self) -> None:
        stored = self.stored
        self.in_play = stored.is_live and not stored.between_games
        self.is_to_act = self.in_play and stored.match.game.to_act == self.seat and not stored.awaits_computer


class Choice(NamedTuple):
    """One button of an action."""

    label: str
    fields: tuple[int | str, ...] = ()
    """What its button carries after the match. They come back as the arguments of the action's function."""
    tone: Tone = Tone.PLAIN
    question: Text = ()
    """What to ask first. A chat asks it if the action's button is `owned`."""
    pressed: bool = False
    """Whether it stays only to say that it was pressed."""


class Tap(NamedTuple):
    """A player's tap on an action's button, with the services that carrying it out may need."""

    actor: Actor
    match_id: int
    store: Store
    computer: Computer
    platforms: Platforms

    @property
    def t(self) -> Language:
        return appearance_of(self.actor.profile).t


class Response(NamedTuple):
    """What a tap is answered with, besides the board itself."""

    toast: Text = ()
    """For a chat, whose board may lag."""
    note: Text = ()
    """For a chat, where the board will show no change."""
    study: str | None = None
    """The name of a review for the web board to open."""


Offer = Callable[[SeatState], Iterable[Choice]]
_Perform = TypeVar("_Perform", bound=Callable[..., Awaitable[Response | None]])


@dataclass(frozen=True, eq=False)
class MatchAction:
    """One entry in the list. `match_action` explains the fields."""

    name: str
    button: ButtonType
    placement: Placement
    offer: Offer
    perform: Callable[..., Awaitable[Response | None]]
    field_names: tuple[str, ...]
    row: int | None
    order: int
    for_both: bool
    depends_on: Callable[[SeatState], object] | None
    posts: bool
    """Whether a chat's tap on it is answered by a new message."""

    def is_offered(self, at: SeatState) -> bool:
        return any(self.offer(at))

    def choices(self, states: Sequence[SeatState]) -> Iterable[tuple[Choice, int]]:
        """Return each choice that any of these seats has, with the first seat that has it."""
        found: dict[object, tuple[Choice, int]] = {}
        for at in states:
            for choice in self.offer(at):
                found.setdefault(choice.fields, (choice, at.seat))
        return found.values()


MATCH_ACTIONS: list[MatchAction] = []


def match_action(
    button: ButtonType,
    placement: Placement,
    offer: Offer,
    *,
    name: str = "",
    row: int | None = None,
    order: int = 0,
    for_both: bool = False,
    own_chat_handler: bool = False,
    depends_on: Callable[[SeatState], object] | None = None,
) -> Callable[[_Perform], _Perform]:
    """Return a decorator that lists a function of a `Tap` and a choice's fields. The function must refuse a stale tap.

    `button` carries the match and then those fields. `offer` yields a seat's choices: none if it may not act so.
    `name` is the web board's word for it, by default the button's code. With a `row`, a chat shows it in that row in
    place of the checkers' buttons. A lower `order` comes first. With `for_both`, one tap speaks for two at one device.
    `depends_on` is for speed alone: it returns all that the choices are made from, so that the web board can keep them.
    """

    def register(perform: _Perform) -> _Perform:
        _, *field_names = inspect.signature(perform).parameters
        action = MatchAction(
            name or button.code,
            button,
            placement,
            offer,
            perform,
            tuple(field_names),
            row,
            order,
            for_both,
            depends_on,
            own_chat_handler or button.owned,
        )
        insort(MATCH_ACTIONS, action, key=lambda each: each.order)
        if not own_chat_handler:
            registry.button(button)(partial(_perform_in_chat, action))
        return perform

    return register


def action_named(name: str) -> MatchAction | None:
    return next((action for action in MATCH_ACTIONS if action.name == name), None)


def offered(states: Sequence[SeatState], *, in_menu: bool) -> Iterator[tuple[MatchAction, Choice]]:
    """Yield each choice that any of these seats has, in the menu or outside it."""
    for action in MATCH_ACTIONS:
        if (action.placement is Placement.MENU) == in_menu:
            yield from ((action, choice) for choice, _ in action.choices(states))


def board_button(action: MatchAction, choice: Choice, match_id: int) -> Button:
    """Return a choice's button for under the board in a chat."""
    if action.button.owned:
        return Button(choice.label, ASK(match_id, action.name, _fields_word(choice)), choice.tone)
    return Button(choice.label, action.button(match_id, *choice.fields), choice.tone)


def menu_button(action: MatchAction, choice: Choice, match_id: int, player: str) -> Button:
    """Return a choice's button for under a question that one player has been asked in a chat."""
    return Button(choice.label, action.button(player, match_id, *choice.fields), choice.tone)


@registry.button(ASK)
async def ask_first(ctx: Context, match_id: int, name: str, fields: str, *, store: Store) -> None:
    action, stored = action_named(name), await get_match(store, match_id)
    if action is None or not action.button.owned or action.placement is Placement.MENU:
        raise registry.unknown_button()
    for choice in action.offer(SeatState(stored, stored.seat_of(ctx.actor.id), ctx.t)):
        if _fields_word(choice) == fields:
            answers = menu_button(action, choice, match_id, ctx.actor.id), cancel_button(ctx)
            return await ctx.post(Screen(choice.question, (answers,), private=True))
    raise Refusal("You cannot do that now.")


def _fields_word(choice: Choice) -> str:
    return ".".join(map(str, choice.fields))


async def _perform_in_chat(
    action: MatchAction,
    ctx: Context,
    match_id: int,
    *fields: int | str,
    store: Store,
    computer: Computer,
    platforms: Platforms,
) -> None:
    response = await action.perform(Tap(ctx.actor, match_id, store, computer, platforms), *fields) or Response()
    if action.button.owned:
        await ctx.update(Screen(response.toast or ctx.t.text("Done")))
    elif response.note:
        await ctx.note(response.note)
    else:
        await ctx.confirm(response.toast)
