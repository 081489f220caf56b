"""`nardbot setup`: asks for the settings, checks them, compiles the engines, and tries the bot."""

import asyncio
from typing import Annotated

import typer

from bot.cli.hosting import check_engines, check_services, check_settings, command_name
from bot.config import Settings, SetupError, load_settings
from bot.logs import start_logging


def setup(
    wait: Annotated[
        int, typer.Option(min=1, metavar="SECONDS", help="How long the closing trial waits for you.")
    ] = 180,
) -> None:
    """Set the bot up, or change its settings.

    Enter keeps an answer, and standard input may give them, a line each.
    """
    try:
        _set_up(wait)
    except KeyboardInterrupt:
        print(f"\nStopped. Your answers so far are saved. To go on, run `{command_name()} setup` again.")
        raise


def _set_up(wait: int) -> None:
    # These load the network's libraries, which other commands need not wait for.
    from . import questions

    for platform in questions.PLATFORMS:
        questions.ask_for_token(platform)
    questions.ask_for_web_board()

    settings = load_settings()
    start_logging("WARNING", settings.secrets)
    print("\nChecking")
    files_are_sound = check_settings()
    verdicts = asyncio.run(check_services(settings))
    print("\nPreparing the computer player")
    failures = [files_are_sound, *asyncio.run(check_engines(settings))].count(False)
    if verdicts["Database"] and verdicts["Secret"]:
        platforms = {each.name.lower() for each in questions.PLATFORMS if verdicts.get(each.name)}
        failed_trials = _offer_trial(settings, platforms, wait)
        if failed_trials == 0 and not all(verdicts.values()):
            print("\nChecking again")  # The host may have put it right meanwhile.
            verdicts = asyncio.run(check_services(settings))
        failures += failed_trials or 0
    if failures or not all(verdicts.values()):
        raise SetupError(
            f"Your answers are saved. Put right what is marked FAIL, and run `{command_name()} setup` again."
        )
    if settings.tokens:
        print(f"\nAll set. Start the bot with `{command_name()}`, or restart it if it is running.")
    else:
        print(f"\nNo token is saved, so `{command_name()}` will serve its local page, and be in no chat.")


def _offer_trial(settings: Settings, platforms: set[str], seconds: int) -> int | None:
    """Try the bot on these platforms if the host wants to, and return on how many it failed. None with no trial."""
    from . import questions, trial

    if not platforms:
        return None
    if asyncio.run(trial.is_bot_running(settings)):
        print("\nThe bot is running, so there is no trial. Restart it, then send it /start and press a button.")
    elif questions.confirm("\nTry it now? The bot runs until you have sent /start and pressed a button."):
        return trial.run(settings, platforms, seconds)
    return None
