"""Whose a button is, where two players share the device."""

from collections.abc import Sequence
from contextlib import suppress

from bot.core.people import Person
from bot.core.store import Store
from bot.engine import Refusal
from bot.features.lobby.commands import challenge
from bot.features.match.actions.saving import get_match
from bot.features.match.commands import endings, turns
from bot.features.match.model.stored import StoredMatch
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
    if verb is endings.ANSWER and game.offer:
        return stored.players[1 - game.offer.seat]
    if verb in (endings.CLAIM, turns.HOLD):
        return stored.players[1 - game.to_act]
    if verb is endings.NEXT_GAME:
        return stored.players[0 if stored.awaits(0) else 1]
    return stored.players[game.to_act] if stored.is_live else None
