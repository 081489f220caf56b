"""The settings that can be chosen, and their menus."""

from collections.abc import Mapping
from typing import Any, NamedTuple

from bot.core.people import Actor, Profile
from bot.engine.errors import N_
from bot.i18n.language import LANGUAGES, Language
from bot.i18n.text import bold, lines
from bot.messaging.registry import ButtonType
from bot.messaging.screen import Button, Screen, Tone, in_rows, next_choice
from renderer import THEMES

from .actions import ChatSettings

SETTING = ButtonType("set", "nww", owned=True)
THEME_MENU = ButtonType("themes", "n", owned=True)
LANGUAGE_MENU = ButtonType("languages", "n", owned=True)


class Setting(NamedTuple):
    """One button of the settings menu."""

    column: str
    label: str
    choices: Mapping[str, tuple[Any, str]]
    """Each choice's stored value and name, by its word in a button's token."""


_SWITCH = {"off": (False, N_("setting|off")), "on": (True, N_("setting|on"))}
_THEME_NAMES = {"wood": N_("wood"), "dark": N_("dark"), "contrast": N_("high contrast")}
_LANGUAGES = {"auto": (None, N_("automatic"))} | {code: (code, name) for code, name in LANGUAGES.items()}
_SIDES = {"right": (False, N_("home side|right")), "left": (True, N_("home side|left"))}

GROUP_SETTINGS = {
    "language": Setting("language", N_("Language: {value}"), _LANGUAGES),
    "theme": Setting("theme", N_("Theme: {value}"), {name: (name, _THEME_NAMES[name]) for name in THEMES}),
    "home": Setting("home_left", N_("Home: {value}"), _SIDES),
}
PLAYER_SETTINGS = GROUP_SETTINGS | {
    "quick": Setting("quick_play", N_("Quick play: {value}"), _SWITCH),
    "auto-roll": Setting("auto_roll", N_("Roll for me: {value}"), _SWITCH),
    "reminders": Setting("reminders", N_("Reminders: {value}"), _SWITCH),
    "listed": Setting("listed", N_("My name in bot-wide lists: {value}"), _SWITCH),
}


def languages_screen(row: Profile | ChatSettings, me: str, t: Language) -> Screen:
    """The list of languages, with the player's or the group's present one highlighted."""
    for_group, current = isinstance(row, ChatSettings), row.language or "auto"
    automatic = t("The challenger's language") if for_group else t("My app's language")
    *named, last = (
        Button(name, SETTING(me, for_group, "language", code), Tone.MAIN if code == current else Tone.PLAIN)
        for code, name in (LANGUAGES | {"auto": automatic}).items()
    )
    text = lines(bold(t("🌐 Choose a language")), t("All but English are machine-written."))
    return Screen(text, (*in_rows(named, 2), (last,)), private=True)


def themes_screen(row: Profile | ChatSettings, me: str, t: Language) -> Screen:
    """The list of themes, with the player's or the group's present one highlighted."""
    for_group, current = isinstance(row, ChatSettings), row.theme or next(iter(THEMES))
    buttons = tuple(
        Button(
            t(_THEME_NAMES[name]), SETTING(me, for_group, "theme", name), Tone.MAIN if name == current else Tone.PLAIN
        )
        for name in THEMES
    )
    return Screen(lines(bold(t("Choose a theme"))), (buttons,), private=True)


def settings_screen(row: Profile | ChatSettings, actor: Actor, t: Language) -> Screen:
    """A player's or a group's settings, as buttons. One with two choices switches, and one with more lists them."""
    me, for_group = actor.id, isinstance(row, ChatSettings)
    buttons = []
    for setting, (column, label, choices) in (GROUP_SETTINGS if for_group else PLAYER_SETTINGS).items():
        current = next(
            (key for key, (value, _) in choices.items() if value == getattr(row, column)), next(iter(choices))
        )
        named = t(label, value=t(choices[current][1]))
        if setting == "language":
            # The globe leads back anyone who has chosen a language that they cannot read.
            buttons.append(Button(f"🌐 {named}", LANGUAGE_MENU(me, for_group)))
        elif setting == "theme":
            buttons.append(Button(named, THEME_MENU(me, for_group)))
        else:
            buttons.append(Button(named, SETTING(me, for_group, setting, next_choice(choices, current))))
    if for_group:
        text = lines(
            bold(t("This group's boards")),
            t("They change with the next move. An automatic language is the challenger's."),
        )
        back = Button(t("My own settings"), SETTING(me, False, "", ""))
        return Screen(text, in_rows([*buttons, back], 1), private=True)
    text = lines(
        bold(t("Your settings")),
        t("Tap one to change it. Theme and home are for your boards in private chats, from the next move."),
        t("Quick play ends your turn on its last step, with no Done."),
        t("Roll for me skips Roll and Double. A button under the board stops it when you want to double."),
    )
    group = [] if actor.chat.private else [Button(t("This group's boards"), SETTING(me, True, "", ""))]
    return Screen(text, (*in_rows(buttons[:6], 2), *in_rows([*buttons[6:], *group], 1)), private=True)
