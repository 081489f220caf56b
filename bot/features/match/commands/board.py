"""A match's own message, which each feature gives its buttons, and /board."""

from functools import partial

from bot.core.store import Store
from bot.engine.errors import N_
from bot.features.coach.commands import learn, review
from bot.features.home.commands import help
from bot.features.lobby.commands import challenge, play
from bot.features.match.actions import chats
from bot.features.match.commands.board_sync import Views
from bot.features.match.model.stored import Origin, Status
from bot.features.match.screens.board import board_screen
from bot.features.match.screens.shown_game import ShownGame
from bot.messaging.context import Context
from bot.messaging.platform import Command, Platforms
from bot.messaging.registry import MESSAGE_KINDS, command
from bot.messaging.screen import Button, Keyboard, Screen

from . import endings, open_board, private_play, turns
from .turns import match_here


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
        return challenge.challenge_screen(shown_game, platforms)
    return await board_screen(shown_game, partial(_keyboard, web))


def _keyboard(web: open_board.WebBoard, shown_game: ShownGame) -> Keyboard:
    stored, match = shown_game.stored, shown_game.snapshot.match
    if stored.status is Status.FINISHED and match.is_over:
        return (row,) if (row := _afterwards(shown_game)) else ()
    if shown_game.between_games:
        opening = open_board.buttons(shown_game, web)
        return (*endings.keyboard(shown_game), *([opening] if opening else ()))
    if not shown_game.in_play:
        return ()
    extras = (*endings.buttons(shown_game), *turns.retry_buttons(shown_game)) or (
        *learn.buttons(shown_game),
        *turns.hold_buttons(shown_game),
        *private_play.buttons(shown_game),
    )
    extras = (*open_board.buttons(shown_game, web), *extras)
    last_row = (extras,) if extras else ()
    if stored.awaits_computer or not shown_game.serves(match.game.to_act):
        return last_row
    return (
        *(learn.doubt_keyboard(shown_game) or turns.keyboard(shown_game, shown_game.most_rows - len(last_row))),
        *last_row,
    )


def _afterwards(shown_game: ShownGame) -> tuple[Button, ...]:
    stored = shown_game.stored
    has_play = stored.match.number > 1 or any(seat.has_moved for seat in stored.seats)
    return (
        *[help.play_button(shown_game.t)] * bool(stored.lesson),
        *[play.rematch_button(shown_game)] * (stored.origin is not Origin.ARRANGED),
        *[review.review_button(shown_game)] * has_play,
    )


def _board_messages(*, store: Store, platforms: Platforms, web: open_board.WebBoard) -> Views:
    return Views(store, platforms, partial(match_screen, platforms=platforms, web=web))


MESSAGE_KINDS["view"] = _board_messages
