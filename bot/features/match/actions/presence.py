"""Players at their web boards: arriving, leaving, and saying a phrase."""

from bot.core.people import Actor
from bot.core.store import Store, Transaction, action
from storage import presences
from storage.presences import Presence as Presence

from . import views
from .saving import Change, announce_match, get_match, on_match_change, save_match

of_match = presences.presences_of


async def set_present(store: Store, match_id: int, seat: int, present: bool) -> None:
    """Record whether a seat has a board in sight in this process. Whoever leaves finds the chat up to date."""

    async def act(tx: Transaction) -> None:
        stored = await get_match(tx, match_id)
        if present and stored.is_live and seat in stored.absent:
            arrived = stored.with_seat(seat, stored.seats[seat]._replace(touched=tx.now))
            stored = await save_match(tx, stored, arrived, unseen=True)
        await (presences.add_presence if present else presences.remove_presence)(
            tx.session, match_id, seat, store.uptime.process
        )
        for view in () if present else await views.of_match(tx.session, match_id):
            if view.seat in (None, seat) and not view.stalled and views.is_behind(view, stored):
                await views.request_redraw(tx, view)
        announce_match(tx, stored)

    await store.run(None, act, durable=False)


@action
async def say(tx: Transaction, actor: Actor, match_id: int, phrase: str) -> None:
    stored = await get_match(tx, match_id)
    await presences.set_phrase(tx.session, match_id, stored.seat_of(actor.id), phrase)
    announce_match(tx, stored)


@on_match_change.add(80)
async def note_use_of_buttons(tx: Transaction, change: Change) -> None:
    """Record whether a player at a web board last acted by the chat's buttons, which must then keep up."""
    if tx.actor and tx.actor.id in change.new.players:
        seat, uses_buttons = change.new.seat_of(tx.actor.id), not tx.actor.on_web
        found = await of_match(tx.session, change.new.id)
        if any(each.seat == seat and each.uses_buttons != uses_buttons for each in found):
            await presences.set_uses_buttons(tx.session, change.new.id, seat, uses_buttons)
