"""/help and /start."""

from .. import tokens
from ..ask import Ask
from ..ports import Command
from ..screen import Button, Screen, Tone
from ..screens.phrases import bold, lines
from . import games, leaderboard, rules, settings, starting

_GREETING_LINK = "hello"


async def start(ask: Ask, command: Command) -> None:
    """Also where links arrive, with what they carry as the command's word."""
    payload = command.words.strip()
    match_id = payload.removeprefix(games.MOVE_LINK)
    if payload.startswith(games.MOVE_LINK) and match_id.isdecimal() and len(match_id) <= 12:
        await games.go_private(ask, int(match_id))
    elif payload and payload != _GREETING_LINK and ask.chat.private:
        await starting.join_by_code(ask, payload)
    else:
        await show_help(ask, command)


async def show_help(ask: Ask, command: Command) -> None:
    t = ask.t
    text = lines(
        bold(t("🎲 Backgammon, long nardy, Nard and Nardshir")),
        t("Play friends or the computer, with the buttons under the board."),
        "",
        t.text("/play challenges someone here, or with a level plays the computer."),
        t.text("/invite and /join pair you with anyone, by private chat.") if ask.platform.start_link("") else None,
        t.text("/board brings your board back, and /games lists your matches."),
        t.text("/move takes a typed play, and /resign gives up."),
        t.text("/hint and /review coach you, and /export gives a match as a file."),
        t.text("/leaderboard and /stats show the ratings, and /fair checks the dice."),
        t.text("/rules teaches each game. /settings and /forget are yours."),
    )
    rows = (
        (Button(t("Play"), tokens.OPEN("play"), Tone.MAIN), Button(t("Rules"), tokens.OPEN("rules"))),
        (Button(t("Leaderboard"), tokens.OPEN("leaderboard")), Button(t("Settings"), tokens.OPEN("settings"))),
    )
    await ask.post(Screen(text, rows))


async def open_screen(ask: Ask, screen: str) -> None:
    match tokens.one_of(screen, ("play", "rules", "leaderboard", "settings")):
        case "play":
            await starting.open_menu(ask)
        case "rules":
            await rules.open_rules(ask)
        case "leaderboard":
            await leaderboard.open_leaderboard(ask)
        case _:
            await settings.settings(ask)
