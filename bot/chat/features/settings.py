"""/settings, and the list of languages."""

from collections.abc import MutableMapping
from dataclasses import replace

from bot.engine.errors import N_
from bot.i18n.language import LANGUAGES, supported
from bot.i18n.text import bold, lines
from bot.play import chats, profiles
from bot.play.chats import ChatSettings
from bot.play.people import Profile
from bot.play.store import Store
from bot.presentation.phrases import following, in_rows
from bot.presentation.screen import Button, Screen, Tone
from renderer import THEMES

from .. import tokens
from ..exchange import Exchange
from ..ports import Command
from ..registry import button, command
from ..tokens import Verb

SETTING = Verb("set", "nww", owned=True)
LIST = Verb("languages", "n", owned=True)
SPEAK = Verb("speak", "w", owned=True)

_SWITCH = {"off": (False, N_("setting|off")), "on": (True, N_("setting|on"))}
_THEME_NAMES = {"wood": N_("wood"), "dark": N_("dark"), "contrast": N_("high contrast")}

# For each setting: its column, its label, and each choice's stored value and name.
_LOOK: dict[str, tuple[str, str, dict[str, tuple[object, str]]]] = {
    "language": (
        "language",
        N_("Language: {value}"),
        {"auto": (None, N_("automatic"))} | {code: (code, name) for code, name in LANGUAGES.items()},
    ),
    "theme": ("theme", N_("Theme: {value}"), {name: (name, _THEME_NAMES[name]) for name in THEMES}),
    "home": (
        "home_left",
        N_("Home: {value}"),
        {"right": (False, N_("home side|right")), "left": (True, N_("home side|left"))},
    ),
}
_PERSONAL = _LOOK | {
    "quick": ("quick_play", N_("Quick play: {value}"), {**_SWITCH}),
    "auto-roll": ("auto_roll", N_("Roll for me: {value}"), {**_SWITCH}),
    "reminders": ("reminders", N_("Reminders: {value}"), {**_SWITCH}),
    "listed": ("listed", N_("My name in bot-wide tables: {value}"), {**_SWITCH}),
}


@command("settings", N_("Language, theme and more"), order=150)
async def settings(exchange: Exchange, command: Command | None = None) -> None:
    await exchange.post(_screen(exchange, exchange.actor.profile))


@button(SETTING)
async def change(exchange: Exchange, for_group: int, setting: str, choice: str, *, store: Store) -> None:
    """An empty `setting` only turns to the asker's own page, or to the group's."""
    row: Profile | ChatSettings = exchange.actor.profile
    if for_group:
        await exchange.require_admin()
        row = await chats.settings_of(store, exchange.chat.community_key)
    if setting:
        offered = _LOOK if for_group else _PERSONAL
        column, _, choices = offered[tokens.one_of(setting, offered)]
        row = row._replace(**{column: choices[tokens.one_of(choice, choices)][0]})  # type: ignore[arg-type]
        if isinstance(row, Profile):
            await profiles.save_setting(store, exchange.actor, row, column)
            exchange.actor = replace(exchange.actor, profile=row)
        else:
            await chats.save_setting(store, exchange.actor, row, column)
    await exchange.update(_screen(exchange, row))


@button(LIST)
async def list_languages(exchange: Exchange, for_group: int, *, store: Store) -> None:
    t, me, current = exchange.t, exchange.actor.id, exchange.actor.profile.language
    if for_group:
        await exchange.require_admin()
        current = (await chats.settings_of(store, exchange.chat.community_key)).language
    automatic = t("The challenger's language") if for_group else t("My app's language")
    *named, last = (
        Button(name, SETTING(me, for_group, "language", code), Tone.MAIN if code == (current or "auto") else Tone.PLAIN)
        for code, name in (LANGUAGES | {"auto": automatic}).items()
    )
    text = lines(bold(t("🌐 Choose a language")), t("All but English are machine-written."))
    await exchange.update(Screen(text, (*in_rows(named, 2), (last,)), private=True))


async def offer_languages(exchange: Exchange, store: Store, offered: MutableMapping[str, None]) -> None:
    """Show the languages, once, to someone whose client has one that we lack.

    Nothing is stored of a passer-by, so only `offered` remembers them.
    """
    t, profile = exchange.t, exchange.actor.profile
    if profile.language or profile.offered_languages or supported(profile.client_language or "en"):
        return
    if await profiles.mark_languages_offered(store, profile.id) and profile.id not in offered:
        offered[profile.id] = None
        text = t.text("🌐 I do not speak your language yet. Would one of these suit you? /settings has them too.")
        buttons = [Button(name, SPEAK(profile.id, code)) for code, name in LANGUAGES.items()]
        await exchange.post(Screen(text, in_rows(buttons, 2), private=True))


@button(SPEAK)
async def speak(exchange: Exchange, code: str, *, store: Store) -> None:
    profile = exchange.actor.profile._replace(language=tokens.one_of(code, LANGUAGES))
    await profiles.save_setting(store, exchange.actor, profile, "language")
    exchange.actor = replace(exchange.actor, profile=profile)
    await exchange.update(
        Screen(exchange.t.text("Your language is now {name}. /settings can change it.", name=LANGUAGES[code]))
    )


def _screen(exchange: Exchange, row: Profile | ChatSettings) -> Screen:
    t, me, for_group = exchange.t, exchange.actor.id, isinstance(row, ChatSettings)
    buttons = []
    for setting, (column, label, choices) in (_LOOK if for_group else _PERSONAL).items():
        current = next(
            (key for key, (value, _) in choices.items() if value == getattr(row, column)), next(iter(choices))
        )
        named = t(label, value=t(choices[current][1]))
        if setting == "language":
            # The globe leads back anyone who has chosen a language that they cannot read.
            buttons.append(Button(f"🌐 {named}", LIST(me, for_group)))
        else:
            buttons.append(Button(named, SETTING(me, for_group, setting, following(choices, current))))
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
    group = [] if exchange.chat.private else [Button(t("This group's boards"), SETTING(me, True, "", ""))]
    return Screen(text, (*in_rows(buttons[:6], 2), *in_rows([*buttons[6:], *group], 1)), private=True)
