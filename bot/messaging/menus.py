"""What the menus of several features share."""

from collections.abc import Callable
from dataclasses import replace

from bot.core.consequences import ConsequencesChanged
from bot.engine import VARIANTS
from bot.engine.errors import N_
from bot.i18n.text import lines

from .context import Context
from .registry import ButtonType, Option, button
from .screen import Button, Screen

GAME = Option("game", N_("Which game"), choices={name: variant.title for name, variant in VARIANTS.items()})

DISMISS = ButtonType("dismiss", owned=True)


def cancel_button(ctx: Context, label: str | None = None) -> Button:
    return Button(label or ctx.t("Cancel"), DISMISS(ctx.actor.id))


async def ask_again(ctx: Context, reason: ConsequencesChanged, question: Screen) -> None:
    """Put a question as it now stands in place of the one that was answered, and say why."""
    await ctx.update(replace(question, text=lines(ctx.t.refusal(reason), "", question.text)))


def page_turns(page: int, has_more: bool) -> list[tuple[str, int]]:
    """Return each arrow that a list needs, with the page that it leads to."""
    return [("◀", page - 1)] * (page > 0) + [("▶", page + 1)] * has_more


def page_buttons(page: int, pages: int, token: Callable[[int], str]) -> tuple[Button, ...]:
    """Return the arrows of a list whose length is known. Each names the page that it leads to."""
    return tuple(Button(f"{arrow} {to + 1} / {pages}", token(to)) for arrow, to in page_turns(page, page + 1 < pages))


@button(DISMISS)
async def dismiss(ctx: Context) -> None:
    await ctx.update(Screen(ctx.t.text("Nothing was changed.")))
