"""A match's own message, which each feature gives its buttons, and /board."""

from collections import defaultdict
from collections.abc import Callable, Iterable
from functools import partial

from bot.core.hooks import Hook
from bot.core.store import Store
from bot.engine import Phase
from bot.engine.errors import N_
from bot.features.match.action_list import Placement, SeatState, board_button, offered
from bot.features.match.actions import chats
from bot.features.match.commands.board_sync import Views
from bot.features.match.model.stored import Status
from bot.features.match.screens.board import board_screen
from bot.features.match.screens.shown_game import ShownGame
from bot.messaging.context import Context
from bot.messaging.platform import Command, Platforms
from bot.messaging.registry import MESSAGE_KINDS, command
from bot.messaging.screen import Button, Keyboard, Screen, in_rows

from . import open_board, private_play, turns
from .turns import match_here

_WIDEST = 5

challenge_screens = Hook[Callable[[ShownGame, Platforms], Screen]]()
"""The one function that shows a match that has not begun."""
result_buttons = Hook[Callable[[ShownGame], Iterable[Button]]]()
"""Each returns buttons for under a finished match, which only a chat has."""


@command(
    "board",
    N_("Post my board again at the bottom"),
    order=20,
    help=N_("/board brings your board back, and /games lists your matches."),
)
async def board(ctx: Context, command: Command, *, store: Store) -> None:
    stored = await match_here(ctx, store, may_wait=True)
    await chats.show_here(store, ctx.actor, stored.id)
    await ctx.confirm()


async def match_screen(shown_game: ShownGame, *, platforms: Platforms, web: open_board.WebBoard) -> Screen:
    if not shown_game.stored.has_begun:
        (challenge_screen,) = challenge_screens
        return challenge_screen(shown_game, platforms)
    return await board_screen(shown_game, partial(_keyboard, web))


def _keyboard(web: open_board.WebBoard, shown_game: ShownGame) -> Keyboard:
    """Lay out the listed actions that the board's players are offered, with the buttons that only a chat has."""
    t, stored, match = shown_game.t, shown_game.stored, shown_game.snapshot.match
    finished = stored.status is Status.FINISHED and match.is_over
    if not (finished or shown_game.between_games or shown_game.in_play):
        return ()
    seats = [seat for seat in (0, 1) if shown_game.serves(seat) and not stored.is_computer(seat)]
    numbered: dict[int, list[Button]] = defaultdict(list)
    answers: list[Button] = []
    others: list[Button] = []
    for action, choice in offered([SeatState(stored, seat, t) for seat in seats], in_menu=False):
        row = numbered[action.row] if action.row else answers if action.placement is Placement.ANSWER else others
        row.append(board_button(action, choice, stored.id))
    if finished:
        others[:0] = (each for buttons in result_buttons for each in buttons(shown_game))
    elif shown_game.in_play:
        others += private_play.buttons(shown_game)
    last_rows = in_rows([*(() if finished else open_board.buttons(shown_game, web)), *(answers or others)], _WIDEST)
    if numbered:
        return (*turns.cube_help(match, t), *(tuple(numbered[row]) for row in sorted(numbered)), *last_rows)
    if match.game.phase is Phase.MOVE and match.game.mover in seats and not (finished or stored.awaits_computer):
        return (*turns.checker_buttons(shown_game, shown_game.most_rows - len(last_rows)), *last_rows)
    return last_rows


def _board_messages(*, store: Store, platforms: Platforms, web: open_board.WebBoard) -> Views:
    return Views(store, platforms, partial(match_screen, platforms=platforms, web=web))


MESSAGE_KINDS["view"] = _board_messages
