"""/settings and /forget, and the offer of other languages."""

from contextlib import suppress
from dataclasses import replace

from cachetools import LRUCache

from bot.core import profiles
from bot.core.consequences import ConsequencesChanged
from bot.core.people import Chat, Profile
from bot.core.store import Store
from bot.engine import Refusal
from bot.engine.errors import N_
from bot.i18n.language import LANGUAGES, supported
from bot.i18n.text import lines, user_text
from bot.messaging import registry
from bot.messaging.context import Context
from bot.messaging.menus import ask_again, cancel_button
from bot.messaging.platform import ChatClosed, Command, DeliveryFailed
from bot.messaging.registry import ButtonType, button, command
from bot.messaging.screen import Button, Screen, Tone, in_rows

from . import actions
from .actions import ChatSettings
from .screens import (
    GROUP_SETTINGS,
    LANGUAGE_MENU,
    PLAYER_SETTINGS,
    SETTING,
    THEME_MENU,
    languages_screen,
    settings_screen,
    themes_screen,
)

SET_LANGUAGE = ButtonType("speak", "w", owned=True)
FORGET = ButtonType("forget", owned=True)
FORGET_AS_WARNED = ButtonType("forget-warned", "w", owned=True)
"""For a question with warnings. It names their digest."""


@command("settings", N_("Language, theme and more"), order=150)
async def settings(ctx: Context, command: Command | None = None) -> None:
    await ctx.post(settings_screen(ctx.actor.profile, ctx.actor, ctx.t))


@button(SETTING)
async def change(ctx: Context, for_group: int, setting: str, choice: str, *, store: Store) -> None:
    """Change one setting. An empty `setting` only opens the asker's own page, or the group's."""
    row = await _current(ctx, store, for_group)
    if setting:
        offered = GROUP_SETTINGS if for_group else PLAYER_SETTINGS
        column, _, choices = offered[registry.one_of(setting, offered)]
        row = row._replace(**{column: choices[registry.one_of(choice, choices)][0]})
        await _save(ctx, store, row, column)
    await ctx.update(settings_screen(row, ctx.actor, ctx.t))


@button(LANGUAGE_MENU)
async def list_languages(ctx: Context, for_group: int, *, store: Store) -> None:
    await ctx.update(languages_screen(await _current(ctx, store, for_group), ctx.actor.id, ctx.t))


@button(THEME_MENU)
async def list_themes(ctx: Context, for_group: int, *, store: Store) -> None:
    await ctx.update(themes_screen(await _current(ctx, store, for_group), ctx.actor.id, ctx.t))


async def _current(ctx: Context, store: Store, for_group: int) -> Profile | ChatSettings:
    """Return the asker's own settings, or the group's if the asker is its admin."""
    if not for_group:
        return ctx.actor.profile
    await ctx.require_admin()
    return await profiles.settings_of(store, ctx.chat.community_key)


async def _save(ctx: Context, store: Store, row: Profile | ChatSettings, column: str) -> None:
    """Store a setting, and apply a player's own to the answer that follows."""
    await actions.save_settings(store, ctx.actor, [row], column)
    if isinstance(row, Profile):
        ctx.actor = replace(ctx.actor, profile=row)


class OfferedLanguages(LRUCache[str, None]):
    """The players who have lately been offered the languages."""

    def __init__(self) -> None:
        super().__init__(10_000)


@registry.after_command.add()
async def offer_languages(ctx: Context, *, store: Store, offered: OfferedLanguages) -> None:
    """Show the languages, once, to someone whose client has one that we lack.

    Nothing is stored of a passer-by, so only `offered` remembers them.
    """
    t, profile = ctx.t, ctx.actor.profile
    if profile.language or profile.offered_languages or supported(profile.client_language or "en"):
        return
    if await actions.mark_languages_offered(store, profile.id) and profile.id not in offered:
        offered[profile.id] = None
        text = t.text("🌐 I do not speak your language yet. Would one of these suit you? /settings has them too.")
        buttons = [Button(name, SET_LANGUAGE(profile.id, code)) for code, name in LANGUAGES.items()]
        await ctx.post(Screen(text, in_rows(buttons, 2), private=True))


@button(SET_LANGUAGE)
async def set_language(ctx: Context, code: str, *, store: Store) -> None:
    profile = ctx.actor.profile._replace(language=registry.one_of(code, LANGUAGES))
    await _save(ctx, store, profile, "language")
    await ctx.update(Screen(ctx.t.text("Your language is now {name}. /settings can change it.", name=LANGUAGES[code])))


@command("forget", N_("Delete my data"), order=160)
async def ask_to_forget(ctx: Context, command: Command | None = None, *, store: Store) -> None:
    await ctx.post(await _forget_question(ctx, store))


async def _forget_question(ctx: Context, store: Store) -> Screen:
    me = ctx.actor.id
    text = ctx.t.text(
        "{name}, delete everything that I know about you? Your unfinished matches will be conceded, and your name, "
        "settings, ratings and reviews erased in every chat. Your opponents keep their own results. "
        "This cannot be undone.",
        name=user_text(ctx.actor.profile.name),
    )
    shown = await actions.digest_of_warnings(store, me)
    text = lines(text, *await actions.warnings_for(store, me, ctx.t))
    confirm = Button(ctx.t("Delete my data"), FORGET_AS_WARNED(me, shown) if shown else FORGET(me), Tone.GRAVE)
    return Screen(text, ((confirm, cancel_button(ctx)),), private=True)


@button(FORGET)
@button(FORGET_AS_WARNED)
async def forget(ctx: Context, shown: str = "", *, store: Store) -> None:
    try:
        private = ctx.chat if ctx.chat.private else await ctx.platform.private_chat(ctx.actor.id)
    except ChatClosed:
        private = Chat(ctx.chat.platform, ctx.actor.id)  # They can have none, so no row names this one.
    except DeliveryFailed:
        raise Refusal("I could not look up our private chat, so nothing was deleted. Please try again there.") from None
    try:
        boards = await actions.forget(store, ctx.actor, private, shown)
    except ConsequencesChanged as reason:
        await ask_again(ctx, reason, await _forget_question(ctx, store))
        return
    await ctx.update(Screen(ctx.t.text("Your data is deleted.")))
    for board in boards:
        with suppress(DeliveryFailed):
            await ctx.platform.retire(private, board)
