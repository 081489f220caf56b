"""`nardbot setup`: asks for the settings, checks them, compiles the engines, and tries the bot."""

import asyncio
from typing import Annotated

import typer

from bot.cli.hosting import check_engines, check_services, command_name
from bot.config import Settings, SetupError, load_settings, settings_file
from bot.logs import start_logging

from .editing import SettingsFile

_SWITCHES = {
    "Telegram": (
        "In @BotFather: /setinline and Guest Mode let people play in any chat, and /setuserpic sets a picture.",
        "Leave /setjoingroups and /setprivacy enabled.",
    ),
    "Discord": (
        "In Discord's Developer Portal: under Installation, User Install lets players use it outside your servers.",
        "Under Bot, Public Bot lets others invite it. Leave the intents, and Requires OAuth2 Code Grant, off.",
    ),
}


def setup(
    wait: Annotated[
        int, typer.Option(min=1, metavar="SECONDS", help="How long the closing trial waits for you.")
    ] = 180,
) -> None:
    """Set the bot up, or change its settings. Enter keeps an answer, and standard input may give them, a line each."""
    try:
        _set_up(wait)
    except KeyboardInterrupt:
        print(f"\nStopped. Your answers so far are saved. To go on, run `{command_name()} setup` again.")
        raise


def _set_up(wait: int) -> None:
    # These load the network's libraries, which other commands need not wait for.
    from . import questions

    file = SettingsFile(settings_file())
    print(f"Each answer is saved at once in {file.path}")
    for platform in questions.PLATFORMS:
        questions.ask_for_token(file, platform)
    questions.ask_for_web_board(file)

    settings = load_settings()
    start_logging("WARNING", settings.secrets)
    print("\nChecking")
    verdicts = asyncio.run(check_services(settings))
    if switches := [line for name, lines in _SWITCHES.items() if name in verdicts for line in lines]:
        print("\nWhat only you can switch", *switches, sep="\n      ")
    print("\nPreparing the computer player")
    failures = [*verdicts.values(), *asyncio.run(check_engines(settings))].count(False)
    if verdicts["Database"] and verdicts["Secret"]:
        failures += _offer_trial(settings, {name.lower() for name in _SWITCHES if verdicts.get(name)}, wait)
    if failures:
        raise SetupError(
            f"Your answers are saved. Put right what is marked FAIL, and run `{command_name()} setup` again."
        )
    if settings.tokens:
        print(f"\nAll set. Start the bot with `{command_name()}`, or restart it if it is running.")
    else:
        print(f"\nNo token is saved, so `{command_name()}` will serve its local page, and be in no chat.")


def _offer_trial(settings: Settings, platforms: set[str], seconds: int) -> int:
    """Try the bot on these platforms if the host wants to, and return on how many it failed."""
    from . import questions, trial

    if not platforms:
        return 0
    if asyncio.run(trial.is_bot_running(settings)):
        print("\nThe bot is running, so there is no trial. Restart it, then send it /start and press a button.")
    elif questions.confirm("\nTry it now? The bot runs until you have sent /start and pressed a button."):
        return trial.run(settings, platforms, seconds)
    return 0
