"""What the menus of several features share."""

from bot.engine import VARIANTS
from bot.engine.errors import N_

from .context import Context
from .registry import ButtonType, Option, button
from .screen import Button, Screen

GAME = Option("game", N_("Which game"), choices={name: variant.title for name, variant in VARIANTS.items()})

DISMISS = ButtonType("dismiss", owned=True)


def cancel_button(ctx: Context, label: str | None = None) -> Button:
    return Button(label or ctx.t("Cancel"), DISMISS(ctx.actor.id))


def page_turns(page: int, has_more: bool) -> list[tuple[str, int]]:
    """Return each arrow that a list needs, with the page that it leads to."""
    return [("◀", page - 1)] * (page > 0) + [("▶", page + 1)] * has_more


@button(DISMISS)
async def dismiss(ctx: Context) -> None:
    await ctx.update(Screen(ctx.t.text("Nothing was changed.")))
