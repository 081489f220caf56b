"""Signing in to the web board. Only a secret's hash is stored, so a copy of the database opens nothing."""

import hashlib
import hmac
import re
import secrets
from contextlib import suppress

from bot.core.clocks import DAY, MINUTE
from bot.core.guests import is_guest
from bot.core.people import LOCAL, Profile, platform_of
from bot.core.store import Store, Transaction
from bot.engine import Refusal
from bot.features.account.actions import on_forget
from bot.features.match.model.stored import Origin, Place, StoredMatch
from storage import Session, sign_ins
from storage.sign_ins import SignIn as SignIn

from .saving import NoSuchMatch, announce_match, get_match

LINK_SECONDS = 5 * MINUTE
HOME = "home"
"""What an address calls the home, in place of a board."""
NO_MATCH = 0
"""For a sign-in that leads to the home, a review or a puzzle."""
GUEST_TOKEN = "guest-"
"""Begins a guest's token, so that one which no longer works can still be answered as a guest's."""
_TOKEN_SECONDS = 7 * DAY
_MOST_OF_ONE_PLAYER = 30


class SignedOut(Refusal):
    """A board's link or token is no good, so the player needs a new one from the chat."""


@on_forget.add(20)
async def close_boards(tx: Transaction, profile: Profile) -> None:
    """Have the boards that a player may be watching check their sign-ins again."""
    for match_id in await sign_ins.matches_of(tx.session, profile.id):
        with suppress(Refusal):
            announce_match(tx, await get_match(tx, match_id))


def is_public(stored: StoredMatch) -> bool:
    """Whether a group can see it being played, or holds its tournament, and so may watch it."""
    is_shown = stored.place is Place.SHARED or stored.origin in (Origin.DIRECT, Origin.ARRANGED)
    return is_shown and not stored.chat.private


def _watch_key(stored: StoredMatch) -> str:
    """Return the key that lets a group's members watch. Only those who have seen its buttons can know it."""
    return hmac.new(stored.dice.seed.encode(), b"watch", "sha256").hexdigest()[:20]


def board_name(stored: StoredMatch) -> str:
    """Return what a Mini App's address calls the match."""
    return f"{stored.id}-{_watch_key(stored)}" if is_public(stored) else str(stored.id)


def read_board(name: str | None) -> tuple[int, str]:
    """The match and the key in a board's name."""
    if not (found := re.fullmatch(r"([0-9]{1,9})(?:-([0-9a-f]{20}))?", name or "")):
        raise SignedOut("This address names no match. Send /home to the bot to see yours.")
    return int(found[1]), found[2] or ""


def require_sight(stored: StoredMatch, player: str, *, from_its_group: bool) -> None:
    """Refuse a player who may not see the match. A stranger does not even learn that a private match exists."""
    if player not in stored.players and not (from_its_group and is_public(stored)):
        raise _private()
    if not stored.has_begun:
        raise Refusal("This match has not begun.")


async def match_for(store: Store, player: str, match_id: int, key: str) -> StoredMatch:
    """The match that a Mini App's address names, if the player may see it."""
    try:
        stored = await get_match(store, match_id)
    except NoSuchMatch:
        raise _private() from None
    require_sight(stored, player, from_its_group=hmac.compare_digest(key, _watch_key(stored)))
    return stored


async def new_link(store: Store, profile: Profile, match_id: int) -> str:
    """Store a link that works once, and return its secret."""
    link = SignIn("", True, profile.id, match_id, profile.client_language, store.uptime.now() + LINK_SECONDS)
    return await store.db.transact(lambda session: add(session, link, store.uptime.now()))


async def new_token(store: Store, player: str, language: str | None, match_id: int) -> str:
    """Sign in a player whom their platform has vouched for, and return the token."""
    now = store.uptime.now()
    sign_in = SignIn("", False, player, match_id, language, now + _TOKEN_SECONDS)
    return await store.db.transact(lambda session: add(session, sign_in, now))


async def trade_link(store: Store, secret: str) -> tuple[str, int]:
    """Use up a link, and return a token and the match that the link was for."""
    now = store.uptime.now()
    link = await find(store.db.reader, secret, now)
    used = SignedOut("This link has been used, or has expired. Press Open board in the chat, or send /home.")
    if link is None or not link.is_link or is_guest(link.player):
        raise used

    async def trade(session: Session) -> str:
        if not await sign_ins.remove_sign_in(session, link.id):
            raise used
        return await add(session, link._replace(is_link=False, expires_at=now + _TOKEN_SECONDS), now)

    return await store.db.transact(trade), link.match_id


async def renew(store: Store, token: str) -> None:
    """Give a token its whole time again, so that a home on a phone's screen stays signed in while it is used."""
    now = store.uptime.now()

    async def extend(session: Session) -> None:
        if (sign_in := await find(session, token, now)) and await sign_ins.remove_sign_in(session, sign_in.id):
            await add(session, sign_in._replace(expires_at=now + _TOKEN_SECONDS), now, token)

    if (known := await find(store.reader, token, now)) and known.expires_at < now + _TOKEN_SECONDS - DAY:
        await store.db.transact(extend)


async def signed_in(store: Store, token: str, *, admit_guests: bool = False) -> SignIn:
    """Return a token's sign-in at the public address, where the local page's players have none. Raises SignedOut."""
    sign_in = await find(store.db.reader, token, store.uptime.now())
    if sign_in is None or sign_in.is_link or platform_of(sign_in.player) == LOCAL:
        if token.startswith(GUEST_TOKEN):
            raise seat_lost()
        raise SignedOut("You are not signed in here. Send /home to the bot, or open your guest link.")
    if is_guest(sign_in.player) and not admit_guests:
        raise SignedOut("A guest can only play their own matches here.")
    return sign_in


def seat_lost() -> SignedOut:
    return SignedOut("This browser no longer holds that seat. Ask your friend for a new guest link.")


async def find(db: Session, secret: str, now: float) -> SignIn | None:
    """Return the link or the token with this secret, unless it has expired."""
    sign_in = await sign_ins.get_sign_in(db, _hashed(secret))
    return sign_in if sign_in and sign_in.expires_at >= now else None


async def add(session: Session, sign_in: SignIn, now: float, secret: str | None = None) -> str:
    """Store a link or a token under a secret, by default a new one, and return that."""
    secret = secret or secrets.token_hex(16)
    await sign_ins.add_sign_in(session, sign_in._replace(id=_hashed(secret)), now, _MOST_OF_ONE_PLAYER)
    return secret


def _hashed(secret: str) -> str:
    return hashlib.sha256(secret.encode(errors="replace")).hexdigest()


def _private() -> Refusal:
    return SignedOut("Only its players can open this board.")
