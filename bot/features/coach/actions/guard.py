"""Whether a position may be judged for a player, given the matches that they are playing.

Whatever judges a position that a player chooses asks here first. Refusing is a courtesy to the opponent, since any
other program would give the same advice.
"""

from collections.abc import Sequence
from dataclasses import replace
from zlib import crc32

from bot.core.store import Store, Transaction
from bot.core.tasks import in_thread
from bot.engine import Match, Refusal
from bot.engine.errors import N_
from bot.engine.referee import current_stage
from bot.features.coach.model.positions import are_a_play_apart
from bot.features.match.actions.queries import open_of
from bot.features.match.actions.saving import change_match
from bot.features.match.model.stored import StoredMatch

_CONSENTS = 999_999


class WouldUnrate(Refusal):
    """Judging the position would unrate a win in these `games` against the computer. `consent` agrees to that."""

    def __init__(self, games: list[StoredMatch]) -> None:
        super().__init__(N_("That would help you in your rated game against the computer. Ask for it with /hint."))
        self.games, self.consent = games, consent_to(games)


class InLiveMatch(Refusal):
    """The position is that of the player's live match against a person, or a play from it."""

    def __init__(self, opponent: str) -> None:
        super().__init__(N_("That position is in a match that you are playing, or a play from it. Try another."))
        self._opponent = opponent

    def in_private(self) -> Refusal:
        """The same, naming the opponent. A group is not told whom its members play elsewhere."""
        return Refusal(
            "That position is in your match with {name}, or a play from it. Try another.", name=self._opponent
        )


def consent_to(games: Sequence[StoredMatch]) -> int:
    """A short number that stands for just these games, so that agreeing never unrates one that was not named."""
    return 1 + crc32(str(sorted(stored.id for stored in games)).encode()) % _CONSENTS


async def check(store: Store, player: str, asked: Match, consent: int = 0) -> list[StoredMatch]:
    """Refuse a position of the player's live match, or one a play away. Return the games that `consent` gives up."""
    live = [
        stored
        for stored in await open_of(store.reader, player)
        if stored.is_live
        and stored.match.variant.contact is asked.variant.contact
        and (not stored.level or (win_counts(stored) and not _is_another_roll(stored.match, asked)))
    ]
    games = await in_thread(_near, live, asked) if live else []
    for stored in games:
        if not stored.level:
            raise InLiveMatch(stored.names[1 - stored.seat_of(player)])
    if games and consent != consent_to(games):
        raise WouldUnrate(games)
    return games


async def permit(store: Store, player: str, asked: Match, consent: int = 0) -> None:
    """Check that the player may have this advice, and unrate a win in the games that `consent` gives up."""
    if games := await check(store, player, asked, consent):
        await store.run(None, lambda tx: unrate(tx, games))


async def unrate(tx: Transaction, games: Sequence[StoredMatch]) -> None:
    """Record that these games have had a hint, so that a win in them is unrated."""
    for game in games:
        await change_match(tx, game.id, lambda stored: replace(stored, hinted=True) if stored.is_live else stored)


def win_counts(stored: StoredMatch) -> bool:
    """Whether a win against the computer would still be rated."""
    return not (stored.hinted or stored.friendly)


def _near(live: list[StoredMatch], asked: Match) -> list[StoredMatch]:
    """The matches at this position, from either side and before or after their steps, or a play from it."""
    either_way = {asked.game.position, asked.game.position.flipped()}
    return [
        stored
        for stored in live
        if either_way & {stored.match.game.position, current_stage(stored.match)[0]}
        or are_a_play_apart(stored.match, asked)
    ]


def _is_another_roll(live: Match, asked: Match) -> bool:
    """Whether the position is asked with other dice, which tells nothing of the play that is to be made."""
    dice = live.game.dice
    return bool(dice) and asked.game.position == live.game.position and set(asked.game.dice or ()) != set(dice or ())
