"""What a card has that other boards lack: More, My board, and a picture that is fetched by its address."""

from bot.core.store import Store
from bot.features.match.actions import pictures
from bot.features.match.actions.saving import get_match
from bot.features.match.screens.board import board_screen
from bot.features.match.screens.scenes import ShownGame
from bot.messaging.platform import Platforms
from bot.messaging.registry import ButtonType
from bot.messaging.screen import Button

from .board_sync import gather_game

MORE = ButtonType("more", "n", on_board=True)
"""Stands for the commands, which a visited chat lacks. The lobby handles it."""
MY_BOARD = ButtonType("my-board", "n", on_board=True)


def more_buttons(shown_game: ShownGame) -> list[Button]:
    return [Button(shown_game.t("More"), MORE(shown_game.stored.id))] if shown_game.chat.is_visited else []


async def card_picture(store: Store, platforms: Platforms, name: str) -> bytes | None:
    """Draw the board as the card of this name shows it now. None if there is no such card."""
    view = await pictures.view_named(store, name)
    if view is None or view.parked:
        return None
    stored = await get_match(store, view.match_id)
    shown_game = await gather_game(store, platforms, view, stored, short=False)
    picture = (await board_screen(shown_game, lambda _: ())).picture
    return picture.data if picture else None
