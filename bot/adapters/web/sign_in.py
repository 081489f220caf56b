"""Signing in to the web board: by Telegram's signed launch data, by a one-time link, or by a saved token."""

import hmac
import json
from collections.abc import Awaitable, Callable
from contextlib import suppress
from typing import NamedTuple
from urllib.parse import parse_qsl

from pydantic import BaseModel, Field

from bot.core import profiles
from bot.core.guests import is_guest
from bot.core.people import Person
from bot.core.store import Store
from bot.engine import Refusal
from bot.features.guest import actions as guests
from bot.features.match.actions import sign_ins
from bot.features.match.actions.sign_ins import HOME, SignedOut

from .studies import is_study_name

FRESH_SECONDS = 3600
_CLOCK_SKEW_SECONDS = 300


class Credentials(BaseModel):
    """What a page offers to sign in with, and the board that it asks for."""

    link: str | None = Field(None, max_length=200)
    init_data: str | None = Field(None, alias="initData")
    board: str | None = Field(None, max_length=200)
    token: str | None = Field(None, max_length=200)
    language: str | None = Field(None, max_length=35)


class Launch(NamedTuple):
    """What Telegram says of the player who opened the Mini App."""

    player: str
    language: str | None
    start: str
    """From the link that opened the app. Anyone can write one."""
    name: str = ""
    username: str | None = None


def signed_fields(init_data: str, bot_token: str) -> dict[str, str] | None:
    """The fields of a Mini App's `initData`, or None unless Telegram signed exactly these for this bot."""
    try:
        pairs = parse_qsl(init_data, keep_blank_values=True, strict_parsing=True, errors="strict")
        fields = dict(pairs)
        given = fields.pop("hash", "").encode()
        lines = "\n".join(f"{key}={value}" for key, value in sorted(fields.items())).encode()
    except ValueError:
        return None
    # A repeated key, or a line break inside a field, would let two different sets of fields share one signature.
    if len(fields) + 1 != len(pairs) or lines.count(b"\n") != len(fields) - 1:
        return None
    secret = hmac.digest(b"WebAppData", bot_token.encode(), "sha256")
    return fields if hmac.compare_digest(hmac.digest(secret, lines, "sha256").hex().encode(), given) else None


def read_launch(init_data: str, bot_token: str | None, now: float) -> Launch:
    """Who has opened the Mini App. Raises SignedOut unless Telegram signed the data, and lately."""
    fields = (signed_fields(init_data, bot_token) if bot_token else None) or {}
    try:
        user = json.loads(fields["user"])
        player, age = f"telegram:{int(user['id'])}", now - int(fields["auth_date"])
    except (LookupError, TypeError, ValueError):
        raise SignedOut("Telegram did not vouch for this sign-in. Close this window, and open it again.") from None
    if not -_CLOCK_SKEW_SECONDS <= age <= FRESH_SECONDS:
        raise SignedOut("This sign-in is too old. Close this window, and open it again.")
    name = " ".join(filter(None, (user.get("first_name"), user.get("last_name"))))
    return Launch(player, user.get("language_code"), fields.get("start_param", ""), name, user.get("username"))


class Admission(NamedTuple):
    """What a sign-in gives a page."""

    token: str
    subject: int | str
    """The id of the match to show, or the name of a study or the home."""


async def sign_in(
    store: Store, credentials: Credentials, bot_token: str | None, throttle: Callable[[str], Awaitable[None]]
) -> Admission:
    """Trade Telegram's launch data or a one-time link for a token, or else check the token that the page has.

    `throttle` is awaited with the player's id before launch data makes a token, because that data can be used again.
    """
    try:
        if credentials.init_data is not None:
            launch = read_launch(credentials.init_data, bot_token, store.uptime.now())
            await throttle(launch.player)
            return await _admit_launch(store, launch, launch.start or credentials.board or HOME)
        if credentials.link is not None:
            token, match_id = await sign_ins.trade_link(store, credentials.link)
            return Admission(token, match_id or credentials.board or HOME)
    except SignedOut as refusal:
        # A used link or old launch data that is opened again comes with the token that it gave the first time.
        with suppress(Refusal):
            return await _resume(store, credentials)
        raise refusal from None
    return await _resume(store, credentials)


async def _admit_launch(store: Store, launch: Launch, board: str) -> Admission:
    if board == HOME:
        person = Person(launch.player, launch.name, launch.username, launch.language)
        await profiles.store_player(store, await profiles.profile_of(store, person))
    if board == HOME or is_study_name(board):
        return Admission(await sign_ins.new_token(store, launch.player, launch.language, sign_ins.NO_MATCH), board)
    stored = await sign_ins.match_for(store, launch.player, *sign_ins.read_board(board))
    return Admission(await sign_ins.new_token(store, launch.player, launch.language, stored.id), stored.id)


async def _resume(store: Store, credentials: Credentials) -> Admission:
    token, board = credentials.token or "", credentials.board or ""
    if is_guest((await sign_ins.signed_in(store, token, admit_guests=True)).player):
        # A guest has no home, and goes to their latest match instead.
        match_id = (await guests.match_of(store, token)).id if board in ("", HOME) else sign_ins.read_board(board)[0]
        return Admission(token, match_id)
    if board in ("", HOME):
        await sign_ins.renew(store, token)
        return Admission(token, HOME)
    return Admission(token, board if is_study_name(board) else sign_ins.read_board(board)[0])
