"""Telegram's word for who has opened the Mini App."""

import hmac
import json
from typing import NamedTuple
from urllib.parse import parse_qsl

from bot.features.match.actions.sign_ins import SignedOut

FRESH_SECONDS = 3600
_CLOCKS_MAY_DIFFER = 300


class Launch(NamedTuple):
    player: str
    language: str | None
    start: str
    """From the link that opened the app. Anyone can write one."""


def signed_fields(init_data: str, bot_token: str) -> dict[str, str] | None:
    """The fields, if Telegram signed exactly these for this bot."""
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
    fields = signed_fields(init_data, bot_token) if bot_token else None
    try:
        user = json.loads((fields or {})["user"])
        player, age = f"telegram:{int(user['id'])}", now - int((fields or {})["auth_date"])
    except (LookupError, TypeError, ValueError):
        raise SignedOut("Telegram did not vouch for this sign-in. Press Open board in the chat again.") from None
    if not -_CLOCKS_MAY_DIFFER <= age <= FRESH_SECONDS:
        raise SignedOut("This sign-in is too old. Close the board, and press Open board in the chat again.")
    return Launch(player, user.get("language_code"), (fields or {}).get("start_param", ""))
