"""The orders of the local page's board. Its rematch is between whoever is at the device now."""

from dataclasses import replace

from bot.computer import Computer
from bot.delivery.ports import Platforms
from bot.play.lobby import challenges
from bot.play.lobby.challenges import Invitee
from bot.play.lobby.terms import Terms
from bot.play.matches.stored import Status, StoredMatch
from bot.play.people import Actor, Profile
from bot.play.store import Store
from bot.presentation.state import Json

from ..orders import Orders
from ..protocol import Order
from .visits import Visits


class LocalOrders(Orders):
    def __init__(self, store: Store, computer: Computer, platforms: Platforms, visits: Visits) -> None:
        super().__init__(store, computer, platforms)
        self._visits = visits

    async def carry_out(self, order: Order, actor: Actor, stored: StoredMatch, beside: Profile | None) -> Json:
        wants_rematch = order.do == "rematch" and stored.status is Status.FINISHED
        present = await self._visits.present_in(stored.chat) if wants_rematch else []
        if not present:
            return await super().carry_out(order, actor, stored, beside)
        current = {profile.id: profile for profile in present}
        if all(player in current for player in stored.players if player):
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
            waiting = await challenges.challenge(store, actor, terms, Invitee(other.id, other.name))
            await challenges.accept(store, replace(actor, profile=other, event=f"{actor.event}+"), waiting.id, terms)
