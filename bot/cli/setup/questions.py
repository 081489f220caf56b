"""What `nardbot setup` asks. An empty answer, or the end of the input, changes nothing."""

import asyncio
import re
import sys
from getpass import getpass
from importlib import import_module
from typing import NamedTuple

from bot.adapters.network import BadToken, Unreachable
from bot.config import SetupError, settings_of
from bot.messaging.platform import CannotRun

from .editing import current_value, save_value

_YES, _NO = ("y", "yes"), ("n", "no")
_REMOVE = "-"


class Platform(NamedTuple):
    name: str
    shape: str
    """A pattern for its tokens, so that one is never sent to the other platform."""
    looks: str
    where: str


PLATFORMS = (
    Platform(
        "Telegram",
        r"\d+:[\w-]+",
        "digits, a colon and then letters",
        "Open https://t.me/BotFather, send /newbot, answer its two questions, and copy the token.",
    ),
    Platform(
        "Discord",
        r"[\w.-]+",
        "one long word with dots in it",
        "Open https://discord.com/developers/applications, choose New Application, then Bot, then Reset Token.",
    ),
)


def _answer(prompt: str, *, unseen: bool = False) -> str | None:
    """Read a line, without the spaces and quotes that come with a paste. None at the end of the input."""
    try:
        line = getpass(prompt) if unseen and sys.stdin.isatty() else input(prompt)
    except EOFError:
        print()
        return None
    if not sys.stdin.isatty():
        print()
    return line.strip().lstrip("\ufeff").strip("\"'")


def confirm(question: str) -> bool:
    """Ask for yes or no. Enter is yes, and the end of the input is no."""
    while (answer := _answer(f"{question} [Y/n] ")) is not None:
        if answer.lower() in ("", *_YES, *_NO):
            return answer.lower() not in _NO
        print("Answer yes or no.")
    return False


def ask_for_token(platform: Platform) -> None:
    setting = f"{platform.name.upper()}_TOKEN"
    choices = f"Enter keeps it, {_REMOVE} removes it" if current_value(setting) else "Enter skips"
    print(f"\n{platform.name}\n{'A token is set.' if current_value(setting) else platform.where}")
    while token := _answer(f"{platform.name} token (it stays unseen; {choices}): ", unseen=True):
        if token == _REMOVE:
            return save_value(setting, "")
        if not re.fullmatch(platform.shape, token, re.ASCII):
            print(f"That is not a {platform.name} token, which is {platform.looks}. Copy all of it, and nothing more.")
        elif _check(platform, token):
            return save_value(setting, token)
    if re.fullmatch(platform.shape, kept := current_value(setting), re.ASCII):
        _check(platform, kept)  # For its offer of a proxy, if the platform has since been blocked.
    return None


def _check(platform: Platform, token: str) -> bool:
    """Check a token, offering a proxy while the platform is out of reach. False if the platform refuses it."""
    adapter = import_module(f"bot.adapters.{platform.name.lower()}")
    while True:
        try:
            proxy = settings_of({name: current_value(name) for name in ("NARDBOT_PROXY", "HTTPS_PROXY")}).proxy
            print(asyncio.run(adapter.check_token(token, proxy=proxy))[0])
        except (SetupError, Unreachable) as error:
            print(error)
            if _ask_for_proxy():
                continue
        except CannotRun as error:
            print(error)
            return not isinstance(error, BadToken)
        return True


def _ask_for_proxy() -> bool:
    """Return whether the host has changed the proxy."""
    print("If it is blocked where you are, give a proxy, such as socks5://127.0.0.1:1080 or http://host:8080.")
    choices = f"Enter goes on, {_REMOVE} removes the proxy" if current_value("NARDBOT_PROXY") else "Enter goes on"
    while proxy := _answer(f"Proxy ({choices}): "):
        try:
            save_value("NARDBOT_PROXY", "" if proxy == _REMOVE else str(settings_of({"NARDBOT_PROXY": proxy}).proxy))
            return True
        except SetupError as error:
            print(error)
    return False


def ask_for_web_board() -> None:
    setting, webhook = "NARDBOT_WEB_URL", "NARDBOT_TELEGRAM_WEBHOOK"
    print("\nThe web board\nPlayers can move the checkers by touch, on a page that needs a public address.")
    print("With yes, the bot gets a free one through Cloudflare's program cloudflared. Or type your own https:// one.")
    while answer := _answer(f"Web board (yes, no or an address; Enter keeps {current_value(setting) or 'no'}): "):
        address = "tunnel" if answer.lower() in _YES else "" if answer.lower() in _NO else answer
        if address.lower() not in ("", "tunnel") and "://" not in address:
            print("Answer yes or no, or give a whole address, such as https://nard.example.org.")
            continue
        try:
            return save_value(setting, settings_of({setting: address, webhook: current_value(webhook)}).web_url or "")
        except SetupError as error:
            print(error)
    return None
