"""Telling entrants what concerns them where they play, since they may not be reading the tournament's own chat."""

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import replace

from bot.core.people import Chat, platform_of
from bot.core.store import Transaction
from bot.features.match.actions.saving import NoSuchMatch, get_match
from bot.features.match.model.stored import Place
from bot.features.tournament.model.stored import StoredTournament
from bot.features.tournament.model.tournament import Pairing
from bot.messaging import notices

OWN_OUTCOME = "tournament-own-outcome"
"""The kind of notice that tells one entrant how the tournament ended, and where they came."""

_BATCH, _BATCH_SECONDS = 16, 8


async def tell_outcome(tx: Transaction, stored: StoredTournament) -> None:
    """To all who took part, or who were still signed up. A large field is told a few at a time."""
    tournament = stored.tournament
    for count, entrant in enumerate(tournament.seeded or tournament.active):
        await _tell_in_private(tx, OWN_OUTCOME, stored, entrant, after=count // _BATCH * _BATCH_SECONDS)


async def tell_pair(
    tx: Transaction, kind: str, stored: StoredTournament, pairing: Pairing, detail: Mapping[str, object]
) -> None:
    """Repeat a notice of the tournament's in a pairing's thread, or in its players' private chats."""
    if stored.place is Place.PRIVATE:
        for entrant in pairing.present:
            await _tell_in_private(tx, kind, stored, entrant, detail)
    elif pairing.match_id:
        with suppress(NoSuchMatch):
            room = (await get_match(tx, pairing.match_id)).chat
            if not room.is_same(stored.chat):
                await notices.post(tx, kind, stored.id, replace(room, language=stored.chat.language), detail=detail)


async def _tell_in_private(
    tx: Transaction,
    kind: str,
    stored: StoredTournament,
    entrant: int,
    detail: Mapping[str, object] | None = None,
    after: float = 0,
) -> None:
    if player := stored.players[entrant]:
        # Only the platform knows the chat's id, so delivery fills it in.
        chat = Chat(platform_of(player), "", language=stored.chat.language)
        await notices.post(tx, kind, stored.id, chat, player=player, detail=detail, after=after)
