"""`Rematch`."""

from bot.computer import Computer
from bot.delivery.ports import Platforms
from bot.engine import Refusal
from bot.play.lobby.rematch import rematch
from bot.play.lobby.seating import AlreadyPlaying
from bot.play.store import Store
from bot.presentation.screen import Button, Tone
from bot.presentation.viewing import Viewing

from ..exchange import Exchange
from ..registry import button
from ..tokens import Verb
from . import play

REMATCH = Verb("rematch", "n")


def rematch_button(viewing: Viewing) -> Button:
    return Button(viewing.t("Rematch"), REMATCH(viewing.stored.id), Tone.MAIN)


@button(REMATCH)
async def play_again(
    exchange: Exchange, match_id: int, *, store: Store, computer: Computer, platforms: Platforms
) -> None:
    try:
        stored = await rematch(store, computer, platforms.private_chat, exchange.actor, match_id)
    except AlreadyPlaying as playing:
        if playing.stored.id > match_id and play.has_just_begun(playing.stored, store):
            raise Refusal("That game has already started. Its board is here.") from None
        raise
    accepted = stored.is_live and not stored.level
    await exchange.confirm(exchange.t.text("The match is on. You play ⚫.") if accepted else ())
