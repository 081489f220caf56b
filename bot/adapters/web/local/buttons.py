"""Whose a button is, where two players share the device."""

from collections.abc import Sequence
from contextlib import suppress

from bot.chat import tokens
from bot.chat.features import challenge, endings, money, turns
from bot.chat.tokens import Verb
from bot.engine import Refusal
from bot.play.matches.stored import StoredMatch
from bot.play.people import Person
from bot.play.store import Store


async def owner_of(store: Store, token: str, people: Sequence[Person], speaker: Person) -> Person:
    """Who presses a button: its menu's owner, or the player whom it asks under a match, or else the speaker."""
    for person in people:
        if tokens.is_menu_of(token, person.id):
            return person
    with suppress(Refusal):  # The conversation will give the reason.
        verb, fields = tokens.parse(token, speaker.id)
        if verb.on_board:
            stored = await store.load(int(fields[0]))
            player = _player_asked(stored, verb, people)
            return next((person for person in people if person.id == player), speaker)
    return speaker


def _player_asked(stored: StoredMatch, verb: Verb, people: Sequence[Person]) -> str | None:
    game, challenger = stored.match.game, stored.players[0]
    if verb in (challenge.ACCEPT, challenge.DECLINE):
        return stored.invited or next((person.id for person in people if person.id != challenger), None)
    if stored.level or not stored.has_begun:
        return challenger
    if verb is endings.ANSWER and game.offer:
        return stored.players[1 - game.offer.seat]
    if verb in (endings.CLAIM, turns.HOLD):
        return stored.players[1 - game.to_act]
    if verb is money.NEXT_GAME:
        return stored.players[0 if stored.awaits(0) else 1]
    return stored.players[game.to_act] if stored.is_live else None
