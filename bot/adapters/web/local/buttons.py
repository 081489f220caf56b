"""Whose a button is, where two players share the device."""

from collections.abc import Sequence
from contextlib import suppress

from bot.core.people import Person
from bot.core.store import Store
from bot.engine import Refusal
from bot.features.lobby.commands import challenge
from bot.features.match.action_list import (
    MATCH_ACTIONS,
    SeatState,
)
from bot.features.match.actions.saving import get_match
from bot.features.match.model.stored import StoredMatch
from bot.i18n.language import language
from bot.messaging import registry
from bot.messaging.registry import ButtonType


async def owner_of(store: Store, token: str, people: Sequence[Person], speaker: Person) -> Person:
    """Who presses a button: its menu's owner, or the player whom it asks under a match, or else the speaker."""
    for person in people:
        if registry.is_menu_of(token, person.id):
            return person
    with suppress(Refusal):  # The conversation will give the reason.
        verb, fields = registry.parse_token(token, speaker.id)
        if verb.on_board:
            stored = await get_match(store, int(fields[0]))
            player = _player_asked(stored, verb, people)
            return next((person for person in people if person.id == player), speaker)
    return speaker


def _player_asked(stored: StoredMatch, verb: ButtonType, people: Sequence[Person]) -> str | None:
    game, challenger = stored.match.game, stored.players[0]
    if verb in (challenge.ACCEPT, challenge.DECLINE):
        return stored.invited or next((person.id for person in people if person.id != challenger), None)
    if stored.level or not stored.has_begun:
        return challenger
    for action in MATCH_ACTIONS:
        for seat in (0, 1) if action.button is verb else ():
            if action.is_offered(SeatState(stored, seat, language(), on_web=True)):
                return stored.players[seat]
    return stored.players[game.to_act] if stored.is_live else None
