"""Admitting a guest: showing what their link leads to, and then giving their browser the seat."""

import secrets
from collections.abc import Awaitable, Callable
from contextlib import suppress

from pydantic import BaseModel, Field

from bot.core.people import WEB_EVENT
from bot.core.store import Store
from bot.engine import Refusal
from bot.features.guest import actions
from bot.features.guest.screens import terms_key, welcome
from bot.features.match.actions.sign_ins import GUEST_TOKEN, SignedOut
from bot.features.match.screens.web_parts import Json, words
from bot.i18n.language import language

from .catalogue import catalogue


class GuestRequest(BaseModel):
    """What the page of a guest link sends: first to look, and then with `terms` to take the seat."""

    link: str = Field(max_length=200)
    token: str = Field(pattern=f"^{GUEST_TOKEN}[0-9a-f]{{32}}$")
    """The page makes and keeps it beforehand, so that an answer which is lost does not lose the seat."""
    terms: str | None = Field(None, max_length=100)
    name: str = Field("", max_length=200)
    language: str | None = Field(None, max_length=35)


async def admit_guest(store: Store, wanted: GuestRequest, throttle: Callable[[str], Awaitable[None]]) -> Json:
    """Return a link's welcome, or the match once the page holds the seat. `throttle` is awaited with the guest's id."""
    try:
        return await _follow_link(store, wanted, throttle)
    except SignedOut as refusal:
        # A used link that is opened again in the same browser comes with the token that took its seat.
        with suppress(SignedOut):
            return {"token": wanted.token, "match": (await actions.match_of(store, wanted.token)).id}
        raise refusal from None


async def _follow_link(store: Store, wanted: GuestRequest, throttle: Callable[[str], Awaitable[None]]) -> Json:
    t, problem = language(wanted.language), None
    offer = await actions.look(store, wanted.link, store.uptime.now())
    await throttle(offer.guest)
    if wanted.terms is not None:
        try:
            if offer.is_new_seat and wanted.terms != terms_key(offer.stored):
                raise Refusal("The terms have just changed. Look at them again.")
            event = WEB_EVENT + secrets.token_hex(8)
            stored = await actions.take_seat(
                store, offer, wanted.link, wanted.token, wanted.name, wanted.language, event
            )
            return {"token": wanted.token, "match": stored.id}
        except Refusal as refusal:
            offer, problem = await actions.look(store, wanted.link, store.uptime.now()), words(t.refusal(refusal))
    return welcome(offer, t) | {"catalogue": catalogue(t), "problem": problem}
