"""/forget."""

from contextlib import suppress

from bot.engine import Refusal
from bot.engine.errors import N_
from bot.i18n.text import user_text
from bot.play import profiles
from bot.play.store import Store
from bot.presentation.screen import Button, Screen, Tone

from ..exchange import Exchange
from ..menus import cancel_button
from ..ports import Command, DeliveryFailed
from ..registry import button, command
from ..tokens import Verb

FORGET = Verb("forget", owned=True)


@command("forget", N_("Delete my data"), order=160)
async def ask_to_forget(exchange: Exchange, command: Command) -> None:
    text = exchange.t.text(
        "{name}, delete everything that I know about you? Your unfinished matches will be conceded, and your name, "
        "settings, ratings and reviews erased in every chat. Your opponents keep their own results. "
        "This cannot be undone.",
        name=user_text(exchange.actor.profile.name),
    )
    confirm = Button(exchange.t("Delete my data"), FORGET(exchange.actor.id), Tone.GRAVE)
    await exchange.post(Screen(text, ((confirm, cancel_button(exchange)),), private=True))


@button(FORGET)
async def forget(exchange: Exchange, *, store: Store) -> None:
    try:
        private = exchange.chat if exchange.chat.private else await exchange.platform.private_chat(exchange.actor.id)
    except DeliveryFailed:
        raise Refusal("I could not look up our private chat, so nothing was deleted. Please try again there.") from None
    boards = await profiles.forget(store, exchange.actor, private)
    await exchange.update(Screen(exchange.t.text("Your data is deleted.")))
    for board in boards:
        with suppress(DeliveryFailed):
            await exchange.platform.retire(private, board)
