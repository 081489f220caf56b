"""The buttons and links that open a study, such as a review or a puzzle, on the web board."""

from typing import NamedTuple

from bot.core.people import platform_of
from bot.core.store import Store
from bot.features.coach import model
from bot.features.match.actions import sign_ins
from bot.features.match.commands.open_board import WebBoard, note_link
from bot.messaging import registry
from bot.messaging.context import Context
from bot.messaging.platform import Platforms
from bot.messaging.registry import ButtonType, button, damaged_link, link
from bot.messaging.screen import Button, MiniApp, Screen

STUDY = ButtonType("study", "w", owned=True)

_LINK = "study-"


class StudyButtons(NamedTuple):
    """Makes the buttons that open a study on the web board."""

    web: WebBoard
    platforms: Platforms

    def buttons(self, label: str, player: str, name: str) -> tuple[Button, ...]:
        """The button that opens a study, or none if there is no web board."""
        app = self.app(player, name, _LINK + name)
        return (Button(label, STUDY(player, name), app=app),) if app else ()

    def app(self, player: str, name: str, payload: str) -> MiniApp | None:
        """The ways to open a study, if there is a web board. The local page needs no address."""
        platform = self.platforms.get(platform_of(player))
        if not (self.web.address or (platform and platform.has_board_beside)):
            return None
        return MiniApp(self.web.address_of(name) if self.web.address else "", name, payload)


@button(STUDY)
async def give_link(ctx: Context, name: str, *, store: Store, web: WebBoard) -> None:
    """Give a sign-in link, where there are no Mini Apps. The name grants nothing: the page checks its reader."""
    if not model.read_study_name(name):
        raise registry.unknown_button()
    await note_link(ctx, store, ctx.t("Your board:"), web.address_of(name), sign_ins.NO_MATCH)


@link(_LINK)
async def offer_in_private(ctx: Context, name: str, *, study_buttons: StudyButtons) -> None:
    """Offer the study in a private chat, the only place where a bot with no main Mini App can open one."""
    t = ctx.t
    buttons = study_buttons.buttons(t("Open board"), ctx.actor.id, name) if model.read_study_name(name) else ()
    if not (buttons and ctx.chat.private):
        raise damaged_link()
    await ctx.post(Screen(t.text("Your board:"), (buttons,)))
