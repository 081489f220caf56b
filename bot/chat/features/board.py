"""A match's own message, which each feature gives its buttons, and /board."""

from functools import partial

from bot.delivery.ports import Platforms
from bot.engine.errors import N_
from bot.play.matches import places
from bot.play.matches.stored import Origin, Status
from bot.play.store import Store
from bot.presentation.board import board_screen
from bot.presentation.screen import Button, Keyboard, Screen
from bot.presentation.viewing import Viewing

from ..exchange import Exchange
from ..ports import Command
from ..registry import command
from ..whereabouts import match_here
from . import challenge, endings, help, learn, money, open_board, private_play, rematch, review, turns


@command(
    "board",
    N_("Post my board again at the bottom"),
    order=20,
    help=N_("/board brings your board back, and /games lists your matches."),
)
async def board(exchange: Exchange, command: Command, *, store: Store) -> None:
    stored = await match_here(exchange, store, may_wait=True)
    await places.show_here(store, exchange.actor, stored.id)
    await exchange.confirm()


async def match_screen(viewing: Viewing, *, platforms: Platforms, web: open_board.WebBoard) -> Screen:
    if not viewing.stored.has_begun:
        return challenge.challenge_screen(viewing, platforms)
    return await board_screen(viewing, partial(_keyboard, web))


def _keyboard(web: open_board.WebBoard, viewing: Viewing) -> Keyboard:
    stored, match = viewing.stored, viewing.snapshot.match
    if stored.status is Status.FINISHED and match.is_over:
        return (row,) if (row := _afterwards(viewing)) else ()
    if viewing.between_games:
        opening = open_board.buttons(viewing, web)
        return (*money.keyboard(viewing), *([opening] if opening else ()))
    if not viewing.in_play:
        return ()
    extras = (*endings.buttons(viewing), *turns.retry_buttons(viewing)) or (
        *learn.buttons(viewing),
        *turns.hold_buttons(viewing),
        *private_play.buttons(viewing),
    )
    extras = (*open_board.buttons(viewing, web), *extras)
    last_row = (extras,) if extras else ()
    if stored.awaits_computer or not viewing.serves(match.game.to_act):
        return last_row
    return (*(learn.doubt_keyboard(viewing) or turns.keyboard(viewing, viewing.most_rows - len(last_row))), *last_row)


def _afterwards(viewing: Viewing) -> tuple[Button, ...]:
    stored = viewing.stored
    has_play = stored.match.number > 1 or any(seat.has_moved for seat in stored.seats)
    return (
        *[help.play_button(viewing.t)] * bool(stored.lesson),
        *[rematch.rematch_button(viewing)] * (stored.origin is not Origin.ARRANGED),
        *[review.review_button(viewing)] * has_play,
    )
