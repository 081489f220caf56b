"""`Rematch`."""

from bot.computer import Computer
from bot.delivery.ports import Platforms
from bot.play.lobby.rematch import rematch
from bot.play.store import Store
from bot.presentation.screen import Button, Tone
from bot.presentation.viewing import Viewing

from ..exchange import Exchange
from ..registry import button
from ..tokens import Verb

REMATCH = Verb("rematch", "n")


def rematch_button(viewing: Viewing) -> Button:
    return Button(viewing.t("Rematch"), REMATCH(viewing.stored.id), Tone.MAIN)


@button(REMATCH)
async def play_again(
    exchange: Exchange, match_id: int, *, store: Store, computer: Computer, platforms: Platforms
) -> None:
    stored = await rematch(store, computer, platforms.private_chat, exchange.actor, match_id)
    accepted = stored.is_live and not stored.level
    await exchange.confirm(exchange.t.text("The match is on. You play ⚫.") if accepted else ())
