"""The orders of the local page's board."""

from dataclasses import replace

from bot.adapters.web.orders import Orders
from bot.adapters.web.protocol import Order
from bot.computer import Computer
from bot.core.guests import is_guest
from bot.core.people import Actor, Profile
from bot.core.store import Store
from bot.features.lobby.actions import challenges
from bot.features.lobby.actions.challenges import Invitee
from bot.features.match.model.stored import Status, StoredMatch
from bot.features.match.model.terms import Terms
from bot.features.match.screens.web_parts import Json
from bot.messaging.platform import Platforms

from .visits import Visits


class LocalOrders(Orders):
    """The board's orders, except that a rematch is between whoever is at the device now."""

    def __init__(self, store: Store, computer: Computer, platforms: Platforms, visits: Visits) -> None:
        super().__init__(store, computer, platforms)
        self._visits = visits

    async def carry_out(self, order: Order, actor: Actor, stored: StoredMatch, beside: Profile | None) -> Json:
        wants_rematch = order.do == "rematch" and stored.status is Status.FINISHED
        present = await self._visits.present_in(stored.chat) if wants_rematch else []
        if not present:
            return await super().carry_out(order, actor, stored, beside)
        current = {profile.id: profile for profile in present}
        if all(player in current for player in stored.players if player and not is_guest(player)):
            # The same players, perhaps under new names.
            actor = replace(actor, profile=current[actor.id])
            return await super().carry_out(order, actor, stored, beside and current[beside.id])
        await self._begin(replace(actor, profile=present[0]), present[-1], stored)
        return {}

    async def _begin(self, actor: Actor, other: Profile, old: StoredMatch) -> None:
        """Start a match on the terms of an old one, for players who are not its own."""
        store, terms = self._store, Terms.of(old)
        if old.lesson:
            await challenges.learn(store, actor, terms.variant)
        elif old.level:
            await challenges.play_computer(store, actor, terms, old.level)
        else:
            await begin_between(store, actor, other, terms)


async def begin_between(store: Store, actor: Actor, other: Profile, terms: Terms) -> StoredMatch:
    """Start a match between the two at the device, with no challenge to accept."""
    waiting = await challenges.challenge(store, actor, terms, Invitee(other.id, other.name))
    return await challenges.accept(store, replace(actor, profile=other, event=f"{actor.event}+"), waiting.id, terms)
