"""Keeping those who are banned from a community out of its tournaments."""

from bot.core.store import Transaction
from bot.features.club.actions import banned_among, require_unbanned
from bot.features.tournament.model.progress import advanced, has_more_to_play
from bot.features.tournament.model.stored import StoredTournament
from bot.features.tournament.model.tournament import Out, Tournament


async def without_banned(tx: Transaction, stored: StoredTournament) -> StoredTournament:
    """Withdraw each banned entrant who has a match ahead, once any that they are playing is over."""
    tournament = stored.tournament
    banned = set() if tournament.has_ended else await banned_among(tx, stored.chat, stored.players)
    for number in [number for number in tournament.active if stored.players[number] in banned]:
        tournament = advanced(tournament)
        if is_still_in(tournament, number) and all(number not in each.present for each in tournament.playing):
            tournament = tournament.with_out(number, Out.LEFT)
    return stored.with_tournament(tournament)


def is_still_in(tournament: Tournament, entrant: int | None) -> bool:
    """Whether an entrant is signed up, or has a match to play."""
    if entrant is None or entrant not in tournament.active:
        return False
    return tournament.is_signing_up or has_more_to_play(tournament, entrant)


async def require_no_banned_entry(tx: Transaction, old: StoredTournament, new: StoredTournament) -> None:
    """Refuse a step that enters a banned player, or brings one back."""
    for number in {*new.tournament.active} - {*old.tournament.active}:
        await require_unbanned(tx, new.chat, new.players[number])
