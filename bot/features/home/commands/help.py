"""/help and /start."""

from bot.core.store import Store
from bot.engine.errors import N_
from bot.features.account import commands as account_commands
from bot.features.coach.commands import learn
from bot.features.lobby.commands import play
from bot.features.match.actions import chats
from bot.features.match.commands.board import result_buttons
from bot.features.match.screens.shown_game import ShownGame
from bot.features.rating.commands import leaderboard
from bot.i18n.language import Language
from bot.i18n.text import bold, lines
from bot.messaging import registry
from bot.messaging.context import Context
from bot.messaging.platform import Command, Platforms
from bot.messaging.registry import ButtonType, button, command, command_specs, link
from bot.messaging.screen import Button, Screen, Tone

OPEN = ButtonType("open", "w")
"""Anyone may press it."""

_TITLE = N_("🎲 Backgammon, long nardy, tavla and more")


@link("")
async def follow_link(ctx: Context, payload: str, *, store: Store) -> None:
    """A link that no other feature knows is a greeting, or else an invitation's code."""
    if payload != "hello" and ctx.chat.private:
        await play.join_by_code(ctx, payload, store)
    else:
        await welcome(ctx, store=store)


@command("start", N_("Begin here"), order=180, anonymous=True)
async def welcome(ctx: Context, command: Command | None = None, *, store: Store) -> None:
    t = ctx.t
    text = lines(
        bold(t(_TITLE)),
        "",
        t.text("New to the game? /learn guides you through a first one."),
        t.text("Know it already? /play a friend or the computer."),
    )
    await ctx.post(Screen(text, (_first_row(t), (Button(t("All commands"), OPEN("help")),))))
    await chats.fetch_from_group(store, ctx.actor)


@command("help", N_("What this bot does"), order=170, anonymous=True)
async def show_help(ctx: Context, command: Command | None = None) -> None:
    t, online = ctx.t, bool(ctx.platform.start_link(""))
    text = lines(
        bold(t(_TITLE)),
        t("Play friends or the computer, with the buttons under the board."),
        "",
        *(t.text(spec.help) for spec in command_specs() if spec.help and (online or not spec.online)),
    )
    rows = (
        _first_row(t),
        (
            Button(t("Rules"), OPEN("rules")),
            Button(t("Leaderboard"), OPEN("leaderboard")),
            Button(t("Settings"), OPEN("settings")),
        ),
    )
    await ctx.post(Screen(text, rows))


def _first_row(t: Language) -> tuple[Button, ...]:
    return Button(t("🎓 Learn"), OPEN("learn"), Tone.GOOD), play_button(t)


def play_button(t: Language) -> Button:
    return Button(t("Play"), OPEN("play"), Tone.MAIN)


@result_buttons.add()
def play_after_lesson(shown_game: ShownGame) -> list[Button]:
    return [play_button(shown_game.t)] if shown_game.stored.lesson else []


@button(OPEN)
async def open_screen(ctx: Context, screen: str, *, store: Store, platforms: Platforms) -> None:
    match registry.one_of(screen, ("learn", "help", "play", "rules", "leaderboard", "settings")):
        case "learn":
            await learn.open_menu(ctx)
        case "help":
            await show_help(ctx)
        case "play":
            await play.open_menu(ctx, store, platforms)
        case "rules":
            await learn.open_rules(ctx, store)
        case "leaderboard":
            await leaderboard.open_leaderboard(ctx, store)
        case _:
            await account_commands.settings(ctx)
