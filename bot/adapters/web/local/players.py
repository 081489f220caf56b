"""Who is at the device. In the Two players room a name is a player, with a record of their own."""

import hashlib

from bot.core import profiles
from bot.core.people import Person, tidy_name
from bot.core.store import Store
from bot.features.match.actions import queries
from bot.i18n.language import LANGUAGES, language

from .labels import default_names
from .rooms import PLATFORM, Room


async def people_in(store: Store, room: Room, names: tuple[str, ...], speaks: str) -> list[Person]:
    """The room's players, under the names that the page gives. Those of a match in progress stay until it ends."""
    defaults = default_names(language(speaks), len(room.unnamed))
    chosen = [name.strip() and tidy_name(name) for name in (*names, "", "")[: len(defaults)]]
    if len(chosen) == 1:
        return [Person(room.unnamed[0], chosen[0] or defaults[0], language=speaks)]
    speaks = language(speaks).code  # so that the list of languages is offered once, and not to each name
    if chosen[0].casefold() == chosen[1].casefold():
        chosen[1] = ""
    known = {player: await _chosen_name(store, player) for player in room.unnamed}
    people = [
        Person(_player(name, unnamed, known), name or default, language=speaks)
        for name, unnamed, default in zip(chosen, room.unnamed, defaults, strict=True)
    ]
    for stored in await queries.live_in(store, room.chat(), limit=1):
        seated = [Person(seat.player, seat.name, language=speaks) for seat in stored.seats if seat.player]
        if not {person.id for person in people} >= {person.id for person in seated}:
            others = [person for person in people if person.id not in stored.players]
            people = [*seated, *others][:2]
    return people


def _player(name: str, unnamed: str, known: dict[str, str]) -> str:
    """The first release kept a named player's record under the seat's own id, so that id stays with that name."""
    if not name:
        return f"{unnamed}-unnamed" if known[unnamed] else unnamed
    fresh = f"{PLATFORM}:{hashlib.blake2s(name.casefold().encode(), digest_size=8).hexdigest()}"
    return next((player for player, theirs in known.items() if theirs.casefold() == name.casefold()), fresh)


async def _chosen_name(store: Store, player: str) -> str:
    profile = await profiles.stored_profile(store, player)
    defaults = {name for code in LANGUAGES for name in default_names(language(code), 2)}
    return profile.name if profile and profile.name not in defaults else ""
