"""Reading and storing the profiles of players, and the settings of chats."""

from functools import partial

from storage import Session, accounts
from storage.accounts import ChatSettings

from .people import Person, Profile, tidy_name
from .store import Store, Transaction


async def stored_profile(store: Store, player: str | None) -> Profile | None:
    return await accounts.get(store.reader, player) if player else None


async def profile_of(store: Store, person: Person) -> Profile:
    """Return the person's settings under their present name and language. Nothing is stored of a newcomer."""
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
    await accounts.change(session, stored, profile)
    await accounts.claim_username(session, profile)


async def register(tx: Transaction, profile: Profile) -> None:
    """Make sure that the player is stored. Settings that they have changed meanwhile stay."""
    await accounts.put(tx.session, profile, "name", "username", "handle", "client_language")
    await accounts.claim_username(tx.session, profile)


async def store_player(store: Store, profile: Profile) -> None:
    """Store a player who opens the home, which cannot ask their platform for their name."""
    await store.run(None, lambda tx: register(tx, profile))


async def introduce(store: Store, profile: Profile) -> None:
    """Store someone whom another has named, so that a button can mean them."""
    await store.db.transact(lambda session: accounts.put(session, profile, "name"))


async def find_by_username(store: Store, username: str) -> Profile | None:
    return await accounts.with_username(store.reader, username.removeprefix("@").lower())


async def settings_of(store: Store, community: str) -> ChatSettings:
    return await accounts.get_chat(store.reader, community)
