"""A match's own message and its buttons, /board, and Continue in DMs."""

from collections import defaultdict
from collections.abc import Callable, Iterable
from contextlib import suppress
from dataclasses import replace
from functools import partial

from bot.core import profiles
from bot.core.guests import is_guest
from bot.core.hooks import Hook
from bot.core.store import Store
from bot.engine import Phase
from bot.engine.errors import N_
from bot.features.match.action_list import Placement, SeatState, board_button, offered
from bot.features.match.actions import chats, kept_boards, pictures
from bot.features.match.actions.saving import get_match
from bot.features.match.actions.turns import seat_at
from bot.features.match.model.stored import Status
from bot.features.match.screens.board import board_screen
from bot.features.match.screens.caption import caption
from bot.features.match.screens.phrases import seat_names
from bot.features.match.screens.scenes import ShownGame
from bot.i18n.text import user_text
from bot.messaging import registry
from bot.messaging.appearance import Appearance, appearance_of
from bot.messaging.context import Context, PrivateChatClosed
from bot.messaging.notices import Notice
from bot.messaging.platform import Command, Platforms
from bot.messaging.registry import MESSAGE_KINDS, ButtonType, button, command, link, notice
from bot.messaging.screen import Button, Keyboard, Screen, Tone, in_rows

from . import cards, open_board, turns
from .board_sync import Views, gather_game
from .turns import match_here

_WIDEST = 5

challenge_screens = Hook[Callable[[ShownGame, Platforms], Screen]]()
"""The one function that shows a match that has not begun."""
result_buttons = Hook[Callable[[ShownGame], Iterable[Button]]]()
"""Each returns buttons for under a finished match, which only a chat has."""
guest_buttons = Hook[Callable[[ShownGame], Iterable[Button]]]()
"""Each returns buttons for under a waiting or live match, where there is a web address for guests to come by."""

GO_PRIVATE = ButtonType("private", "n", on_board=True)

_LINK = "match-"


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
    keyboard = partial(_keyboard, web, shows_privately=platforms[shown_game.chat.platform].shows_privately)
    if shown_game.chat.is_visited and shown_game.parked:
        my_board = Button(shown_game.t("My board"), cards.MY_BOARD(shown_game.stored.id), Tone.MAIN)
        return Screen(caption(shown_game), ((my_board,),) if shown_game.stored.is_live else keyboard(shown_game))
    screen = await board_screen(shown_game, keyboard)
    if screen.picture and shown_game.picture_name and web.address:
        address = f"{web.address}{pictures.FOLDER}/{shown_game.picture_name}"
        return replace(screen, picture=replace(screen.picture, address=address))
    return screen


def _keyboard(web: open_board.WebBoard, shown_game: ShownGame, *, shows_privately: bool) -> Keyboard:
    """Lay out the listed actions that the board's players are offered, with the buttons that only a chat has."""
    t, stored, match = shown_game.t, shown_game.stored, shown_game.snapshot.match
    finished = stored.status is Status.FINISHED and match.is_over
    if not (finished or shown_game.between_games or shown_game.in_play):
        return in_rows(cards.more_buttons(shown_game), _WIDEST)
    may_post = shows_privately or not shown_game.chat.is_visited
    seats = [seat for seat in (0, 1) if shown_game.serves(seat) and not stored.is_computer(seat)]
    numbered: dict[int, list[Button]] = defaultdict(list)
    answers: list[Button] = []
    others: list[Button] = []
    for action, choice in offered([SeatState(stored, seat, t) for seat in seats], in_menu=False):
        if action.posts and not may_post:
            continue
        row = numbered[action.row] if action.row else answers if action.placement is Placement.ANSWER else others
        row.append(board_button(action, choice, stored.id))
    if finished:
        others[:0] = (each for buttons in result_buttons for each in buttons(shown_game) if may_post)
    elif shown_game.in_play:
        others += private_play_buttons(shown_game)
        others += (each for buttons in guest_buttons for each in buttons(shown_game) if web.address)
    (answers or others).extend(cards.more_buttons(shown_game))
    last_rows = in_rows([*(() if finished else open_board.buttons(shown_game, web)), *(answers or others)], _WIDEST)
    if numbered:
        return (*turns.cube_help(match, t), *(tuple(numbered[row]) for row in sorted(numbered)), *last_rows)
    if match.game.phase is Phase.MOVE and match.game.mover in seats and not (finished or stored.awaits_computer):
        return (*turns.checker_buttons(shown_game, shown_game.most_rows - len(last_rows)), *last_rows)
    return last_rows


@notice(kept_boards.KEPT_BOARD)
async def kept_board(
    kept: Notice, appearance: Appearance, *, store: Store, platforms: Platforms, web: open_board.WebBoard
) -> Screen | None:
    stored = await get_match(store, kept.subject)
    if not stored.taken_back:
        return None  # Its group has a new id, under which the message cannot be edited.
    shown = await gather_game(store, platforms, kept_boards.view_of(kept, stored), stored, short=False)
    return await match_screen(shown, platforms=platforms, web=web)


def _board_messages(*, store: Store, platforms: Platforms, web: open_board.WebBoard) -> Views:
    return Views(store, platforms, partial(match_screen, platforms=platforms, web=web))


MESSAGE_KINDS["view"] = _board_messages


def private_play_buttons(shown_game: ShownGame) -> tuple[Button, ...]:
    """Return Continue in DMs for a group whose rate limit makes its boards lag."""
    if shown_game.viewer is None and shown_game.rationed and not shown_game.chat.is_visited:
        return (Button(shown_game.t("Continue in DMs"), GO_PRIVATE(shown_game.stored.id)),)
    return ()


@button(cards.MY_BOARD)
async def open_my_board(ctx: Context, match_id: int, *, store: Store) -> None:
    seat_at(await get_match(store, match_id), ctx.actor)
    if ctx.platform.shows_privately:  # A press can open no link there.
        await ctx.note(ctx.t.text("See our private chat."))
    await lead_to_board(ctx, match_id)


async def lead_to_board(ctx: Context, match_id: int) -> None:
    """Answer a press by opening the player's private chat, with their board."""
    await ctx.confirm(link=ctx.platform.start_link(f"{_LINK}{match_id}"))


@link(_LINK)
async def follow_link(ctx: Context, match_id: str, *, store: Store) -> None:
    await go_private(ctx, registry.linked_number(match_id), store=store)


@button(GO_PRIVATE)
async def go_private(ctx: Context, match_id: int, *, store: Store) -> None:
    """Give each player who can be reached a board of their own. Whoever cannot gets a link that does the same."""
    t, stored = ctx.t, await get_match(store, match_id)
    mine = seat_at(stored, ctx.actor)
    try:
        private = {mine: await ctx.private_chat()}
    except PrivateChatClosed:
        return await lead_to_board(ctx, match_id)
    if not ctx.chat.private:
        # The rest can take a moment, and a tap must be answered at once.
        await ctx.confirm(t.text("Your board is in our private chat. Your opponent can follow with the same button."))
    opponent = await profiles.stored_profile(store, stored.players[1 - mine])
    if opponent and not is_guest(opponent.id) and not await chats.has_private_view(store, stored, 1 - mine):
        greeting = appearance_of(opponent).t.text("Your board will appear in this chat.")
        with suppress(PrivateChatClosed):
            private[1 - mine] = await ctx.private_chat(opponent.id, greeting)
    await chats.move_to_private(store, ctx.actor, match_id, private)
    return await ctx.confirm()


@notice(chats.UNREACHABLE)
async def unreachable(notice: Notice, appearance: Appearance, *, store: Store) -> Screen | None:
    stored = await get_match(store, notice.subject)
    if not (stored.is_live and notice.player):
        return None
    name = user_text(seat_names(stored, appearance.t)[1 - stored.seat_of(notice.player)])
    return Screen(
        appearance.t.text("I cannot reach {name} in private. If their time runs out, you can claim.", name=name)
    )
