"""/settings and /forget."""

from dataclasses import replace

from bot.engine import Refusal
from bot.engine.errors import N_
from bot.play import profiles
from renderer import THEMES
from storage import chats
from storage.chats import ChatRow
from storage.players import PlayerRow

from .. import tokens
from ..ask import Ask
from ..language import LANGUAGES
from ..ports import Command, DeliveryFailed
from ..screen import Button, Screen, Tone
from ..screens.phrases import bold, following, in_rows, lines
from .endings import cancel_button, require_admin

_SWITCH = {"off": (False, N_("off")), "on": (True, N_("on"))}
_THEME_NAMES = {"wood": N_("wood"), "dark": N_("dark"), "contrast": N_("high contrast")}

# For each setting: its column, its label, and each choice's stored value and name.
_LOOK: dict[str, tuple[str, str, dict[str, tuple[object, str]]]] = {
    "language": (
        "language",
        N_("Language: {value}"),
        {"auto": (None, N_("automatic"))} | {code: (code, name) for code, name in LANGUAGES.items()},
    ),
    "theme": ("theme", N_("Theme: {value}"), {name: (name, _THEME_NAMES[name]) for name in THEMES}),
    "home": ("home_left", N_("Home: {value}"), {"right": (False, N_("right")), "left": (True, N_("left"))}),
}
_PERSONAL = _LOOK | {
    "quick": ("quick_play", N_("Quick play: {value}"), {**_SWITCH}),
    "reminders": ("reminders", N_("Reminders: {value}"), {**_SWITCH}),
    "listed": ("listed", N_("My name in bot-wide tables: {value}"), {**_SWITCH}),
}


async def settings(ask: Ask, command: Command | None = None) -> None:
    await ask.post(_screen(ask, ask.actor.profile))


async def change(ask: Ask, for_group: int, setting: str, choice: str) -> None:
    """An empty `setting` only turns to the asker's own page, or to the group's."""
    row: PlayerRow | ChatRow = ask.actor.profile
    if for_group:
        await require_admin(ask)
        row = await chats.get(ask.club.db.reader, ask.chat.community_key)
    if setting:
        offered = _LOOK if for_group else _PERSONAL
        column, _, choices = offered[tokens.one_of(setting, offered)]
        row = row._replace(**{column: choices[tokens.one_of(choice, choices)][0]})  # type: ignore[arg-type]
        await profiles.save_settings(ask.club, ask.actor, row)
        if isinstance(row, PlayerRow):
            ask.actor = replace(ask.actor, profile=row)
    await ask.update(_screen(ask, row))


async def ask_to_forget(ask: Ask, command: Command) -> None:
    text = ask.t.text(
        "Delete everything that I know about you? Your unfinished matches will be conceded, and your name, settings, "
        "ratings and reviews erased in every chat. Your opponents keep their own results. This cannot be undone."
    )
    confirm = Button(ask.t("Delete my data"), tokens.FORGET(ask.actor.id), Tone.GRAVE)
    await ask.post(Screen(text, ((confirm, cancel_button(ask)),), private=True))


async def forget(ask: Ask) -> None:
    try:
        private = ask.chat if ask.chat.private else await ask.platform.private_chat(ask.actor.id)
    except DeliveryFailed:
        raise Refusal("I could not look up our private chat, so nothing was deleted. Please try again there.") from None
    await profiles.forget(ask.club, ask.actor, private)
    await ask.update(Screen(ask.t.text("Your data is deleted.")))


def _screen(ask: Ask, row: PlayerRow | ChatRow) -> Screen:
    t, me, for_group = ask.t, ask.actor.id, isinstance(row, ChatRow)
    buttons = []
    for setting, (column, label, choices) in (_LOOK if for_group else _PERSONAL).items():
        current = next(
            (key for key, (value, _) in choices.items() if value == getattr(row, column)), next(iter(choices))
        )
        token = tokens.SETTING(me, for_group, setting, following(choices, current))
        buttons.append(Button(t(label, value=t(choices[current][1])), token))
    if for_group:
        text = lines(
            bold(t("This group's boards")),
            t("They change with the next move. An automatic language is the challenger's."),
        )
        back = Button(t("My own settings"), tokens.SETTING(me, False, "", ""))
        return Screen(text, in_rows([*buttons, back], 1), private=True)
    text = lines(
        bold(t("Your settings")),
        t("Tap one to change it. Theme and home are for your boards in private chats, from the next move."),
        t("Quick play ends your turn on its last step, with no Done."),
    )
    group = [] if ask.chat.private else [Button(t("This group's boards"), tokens.SETTING(me, True, "", ""))]
    return Screen(text, (*in_rows(buttons[:4], 2), *in_rows([*buttons[4:], *group], 1)), private=True)
