"""A player's identity and settings, and forgetting them."""

import json
from functools import partial

from storage import Session, erasure, matches, notices, players, views

from .matches.rows import readable
from .matches.stored import Remark
from .people import Actor, Chat, Person, Profile, tidy_name
from .store import Store, Transaction, action
from .tournaments import following


async def stored_profile(store: Store, player: str | None) -> Profile | None:
    return await players.get(store.db.reader, player) if player else None


async def profile_of(store: Store, person: Person) -> Profile:
    """The person's settings under their present name and language. Nothing is stored of a newcomer."""
    stored = await stored_profile(store, person.id)
    known = stored or Profile(person.id, "")
    profile = known._replace(
        name=tidy_name(person.name),
        username=person.username and person.username.lower(),
        handle=person.handle or known.handle,
        client_language=person.language or known.client_language,
    )
    if stored and stored != profile:
        await store.db.transact(partial(_refresh, stored, profile))
    return profile


async def _refresh(stored: Profile, profile: Profile, session: Session) -> None:
    await players.change(session, stored, profile)
    await players.claim_username(session, profile)


async def register(tx: Transaction, profile: Profile) -> None:
    """Make sure that the player is stored. Settings that they have changed meanwhile stay."""
    await players.put(tx.session, profile, "name", "username", "handle", "client_language")
    await players.claim_username(tx.session, profile)


async def introduce(store: Store, profile: Profile) -> None:
    """Store someone whom another has named, so that a button can mean them."""
    await store.db.transact(lambda session: players.put(session, profile, "name"))


@action
async def save_setting(tx: Transaction, actor: Actor, profile: Profile, field: str) -> None:
    await players.put(tx.session, profile, field)


async def mark_languages_offered(store: Store, player: str) -> bool:
    """Note it of a player who is stored. False if they have been offered them already, or have chosen one."""
    if await stored_profile(store, player) is None:
        return True

    async def mark(tx: Transaction) -> bool:
        await tx.lock_players(player)
        stored = await players.get(tx.session, player)
        if stored is None or stored.offered_languages or stored.language:
            return False
        return await players.change(tx.session, stored, stored._replace(offered_languages=True))

    return await store.run(None, mark)


@action
async def forget(tx: Transaction, actor: Actor, private: Chat) -> list[str]:
    """Concede the actor's live matches, close their challenges, and delete who they are.

    Returns their boards in the private chat, which nothing will keep up from now on.
    """
    await tx.lock_players(actor.id)
    rows = await matches.open_of(tx.session, actor.id)
    for key in (actor.id, f"@{actor.profile.username or ''}"):
        rows += await matches.inviting(tx.session, key)
    for stored in readable(rows):
        if stored.is_live:
            await tx.save(stored, stored.conceded(stored.seat_of(actor.id), tx.dice))
        elif stored.is_waiting:
            why = Remark.WITHDRAWN if actor.id in stored.players else Remark.DECLINED
            await tx.save(stored, stored.cancelled(why, tx.now))
    await following.forget(tx, actor.id)
    await _unsign_notices(tx, actor.id)
    shown = await views.in_chat(tx.session, private.key)
    await erasure.erase(tx.session, actor.id, actor.profile.username, private.key)
    return [message for view in shown for message in (view.message, view.stale_message) if message]


async def _unsign_notices(tx: Transaction, player: str) -> None:
    """Take a director's name out of the announcements of their acts that are still to be posted."""
    for notice in await notices.of_kind(tx.session, following.LOG):
        if (detail := json.loads(notice.detail)).get("director") == player:
            unsigned = json.dumps(detail | {"director": None, "by": ""})
            await notices.change(tx.session, notice, notice._replace(detail=unsigned))
