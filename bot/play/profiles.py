"""A player's identity and settings, and forgetting them."""

from bot.engine import Conceded
from storage import chats, erasure, matches, players
from storage.chats import ChatRow
from storage.players import PlayerRow

from .club import Actor, Club, readable
from .endings import cancelled
from .people import Chat, Person, tidy_name
from .table import Remark


async def profile_of(club: Club, person: Person) -> tuple[PlayerRow, PlayerRow | None]:
    """The person's settings under their present name and language, and what is stored of them, if anything."""
    stored = await players.get(club.db.reader, person.id)
    profile = (stored or PlayerRow(person.id, ""))._replace(
        name=tidy_name(person.name), username=person.username and person.username.lower()
    )
    return profile._replace(client_language=person.language or profile.client_language), stored


async def keep_current(club: Club, stored: PlayerRow, profile: PlayerRow) -> None:
    async with club.db.statement() as session:
        await players.change(session, stored, profile)


async def save_settings(club: Club, actor: Actor, row: PlayerRow | ChatRow) -> None:
    """A player's own settings, or a community's."""
    async with club.transaction(actor) as session:
        await (players.put(session, row) if isinstance(row, PlayerRow) else chats.put(session, row))


async def forget(club: Club, actor: Actor, private: Chat) -> None:
    """Concede the actor's live matches, close their challenges, and delete who they are."""
    async with club.transaction(actor) as session:
        rows = await matches.open_of(session, actor.id)
        for key in (actor.id, f"@{actor.profile.username or ''}"):
            rows += await matches.inviting(session, key)
        tables = readable(rows)
        for table in tables:
            if table.is_live:
                await club.store(session, table, table.after(Conceded(table.seat_of(actor.id))))
            elif table.is_waiting:
                why = Remark.WITHDRAWN if actor.id in table.players else Remark.DECLINED
                await club.store(session, table, cancelled(club, table, why))
        await erasure.erase(session, actor.id, actor.profile.username, private.key)
    for table in tables:
        club.on_change(table.id)
