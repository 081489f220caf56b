"""What the menus of several features share."""

from bot.engine import VARIANTS
from bot.engine.errors import N_
from bot.presentation.screen import Button, Screen

from .exchange import Exchange
from .registry import Option, button
from .tokens import Verb

GAME = Option("game", N_("Which game"), choices={name: variant.title for name, variant in VARIANTS.items()})

DISMISS = Verb("dismiss", owned=True)


def cancel_button(exchange: Exchange, label: str | None = None) -> Button:
    return Button(label or exchange.t("Cancel"), DISMISS(exchange.actor.id))


def page_turns(page: int, has_more: bool) -> list[tuple[str, int]]:
    """Each arrow that a list needs, with the page that it leads to."""
    return [("◀", page - 1)] * (page > 0) + [("▶", page + 1)] * has_more


@button(DISMISS)
async def dismiss(exchange: Exchange) -> None:
    await exchange.update(Screen(exchange.t.text("Nothing was changed.")))
