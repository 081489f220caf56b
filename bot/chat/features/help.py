"""/help and /start."""

from bot.delivery.ports import Platforms
from bot.engine.errors import N_
from bot.i18n.language import Language
from bot.i18n.text import bold, lines
from bot.play.matches import places
from bot.play.store import Store
from bot.presentation.screen import Button, Screen, Tone

from .. import tokens
from ..exchange import Exchange
from ..ports import Command
from ..registry import button, command, command_specs, link
from ..tokens import Verb
from . import leaderboard, learn, play, rules, settings

OPEN = Verb("open", "w")
"""Anyone may press it."""

_TITLE = N_("🎲 Backgammon, long nardy, tavla and more")


@link("")
async def follow_link(exchange: Exchange, payload: str, *, store: Store) -> None:
    """A link that no other feature knows is a greeting, or else an invitation's code."""
    if payload != "hello" and exchange.chat.private:
        await play.join_by_code(exchange, payload, store)
    else:
        await welcome(exchange, store=store)


@command("start", N_("Begin here"), order=180, anonymous=True)
async def welcome(exchange: Exchange, command: Command | None = None, *, store: Store) -> None:
    t = exchange.t
    text = lines(
        bold(t(_TITLE)),
        "",
        t.text("New to the game? /learn guides you through a first one."),
        t.text("Know it already? /play a friend or the computer."),
    )
    await exchange.post(Screen(text, (_first_row(t), (Button(t("All commands"), OPEN("help")),))))
    await places.fetch_from_group(store, exchange.actor)


@command("help", N_("What this bot does"), order=170, anonymous=True)
async def show_help(exchange: Exchange, command: Command | None = None) -> None:
    t, online = exchange.t, bool(exchange.platform.start_link(""))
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
    await exchange.post(Screen(text, rows))


def _first_row(t: Language) -> tuple[Button, ...]:
    return Button(t("🎓 Learn"), OPEN("learn"), Tone.GOOD), play_button(t)


def play_button(t: Language) -> Button:
    return Button(t("Play"), OPEN("play"), Tone.MAIN)


@button(OPEN)
async def open_screen(exchange: Exchange, screen: str, *, store: Store, platforms: Platforms) -> None:
    match tokens.one_of(screen, ("learn", "help", "play", "rules", "leaderboard", "settings")):
        case "learn":
            await learn.open_menu(exchange)
        case "help":
            await show_help(exchange)
        case "play":
            await play.open_menu(exchange, store, platforms)
        case "rules":
            await rules.open_rules(exchange, store)
        case "leaderboard":
            await leaderboard.open_leaderboard(exchange, store)
        case _:
            await settings.settings(exchange)
