"""The steps of starting a match. They share one transaction, so that its checks still hold when it commits."""

from dataclasses import replace

from bot.core.people import Actor, Chat, Profile
from bot.core.profiles import register
from bot.core.store import Transaction
from bot.engine import Refusal
from bot.engine.errors import N_
from bot.features.club.actions import require_for_play, require_unbanned
from bot.features.match.actions import views
from bot.features.match.actions.queries import open_of
from bot.features.match.actions.rooms import _job
from bot.features.match.actions.saving import add_match, save_match
from bot.features.match.model import fair_dice
from bot.features.match.model.snapshot import Snapshot
from bot.features.match.model.stored import EndReason, MatchDice, Origin, Place, Seat, Status, StoredMatch
from bot.features.match.model.terms import Terms

MOST_OPEN = 20
"""The most waiting and live matches that one player may have."""


class AlreadyPlaying(Refusal):
    """The player already has a match, `stored`, in the chat where they want another."""

    def __init__(self, stored: StoredMatch) -> None:
        super().__init__(N_("You already have a match in this chat. See it with /board, or end it with /resign."))
        self.stored = stored


async def reserve_seat(tx: Transaction, actor: Actor, chat: Chat | None = None, *, plays_on: bool = False) -> None:
    """Check that the actor may have another match, and withdraw their waiting challenge in `chat`.

    A player has one match in a group chat, and one against the computer in a private chat. Tournaments do not count.
    A match that `plays_on` from a set position has a place of its own beside that one.
    """
    # A web board's rematch stays where its match was, and cannot tell a thread from a channel.
    if chat and not actor.on_web:
        await require_for_play(tx.session, chat)
    await tx.lock_players(actor.id)
    await require_unbanned(tx, chat or actor.chat, actor.id)
    await register(tx, actor.profile)
    kept = 0
    for stored in await open_of(tx.session, actor.id):
        if stored.origin is Origin.ARRANGED:
            continue
        is_beside = bool(stored.start) != plays_on
        if chat is None or is_beside or not stored.chat.is_same(chat) or (chat.private and not stored.level):
            kept += 1
        elif stored.is_waiting:
            await save_match(tx, stored, stored.cancelled(EndReason.WITHDRAWN, tx.now))
        elif chat.is_visited:
            kept += 1  # Its card may be long gone, and nobody there can ask for it again.
        else:
            raise AlreadyPlaying(stored)
    if kept >= MOST_OPEN:
        raise Refusal("You have {most} unfinished matches, which is the limit. See /games.", most=MOST_OPEN)


def new_draft(tx: Transaction, origin: Origin, place: Place, terms: Terms, chat: Chat, first: Profile) -> StoredMatch:
    """A new match with its first seat taken, not yet stored."""
    return StoredMatch(
        id=0,
        snapshot=Snapshot(terms.new_match()),
        seats=(Seat(first.id, first.name, tx.now, auto_roll=bool(first.auto_roll)), Seat()),
        dice=MatchDice(fair_dice.new_seed(), {}),
        origin=origin,
        place=place,
        chat=chat,
        pace=terms.pace,
        friendly=terms.friendly,
        untimed=chat.is_visited,
        created_at=tx.now,
        language=chat.language or first.language or first.client_language,
    )


async def begin(tx: Transaction, waiting: StoredMatch, second: Profile, word: str = "") -> StoredMatch:
    """Seat the second player. The first is told by a new message if they wait in private, or have the first turn."""
    given = {**waiting.dice.words, **({second.id: word} if word else {})}
    words = {str(seat): given[player] for seat, player in enumerate((waiting.players[0], second.id)) if player in given}
    seated = waiting.with_seat(
        1, waiting.seats[1]._replace(player=second.id, name=second.name, auto_roll=bool(second.auto_roll))
    )
    stored = await save_match(
        tx, waiting, replace(seated, status=Status.LIVE, invited=None, dice=seated.dice._replace(words=words))
    )
    for view in await views.of_match(tx.session, waiting.id):
        if view.seat == 0 or (view.seat == 1 and view.stalled):
            await views.post_first_board(tx, view)
        elif view.seat is None and not view.parked and stored.match.game.to_act == 0:
            await views.repost(tx, view, alert=0)
    return stored


async def arrange(
    tx: Transaction, terms: Terms, chat: Chat, place: Place, players: tuple[Profile, Profile]
) -> StoredMatch:
    """Start a match in `chat` for two players whom a tournament has paired. Their other matches are untouched."""
    draft = new_draft(tx, Origin.ARRANGED, place, terms, chat, players[0])
    stored = await begin(tx, await add_match(tx, draft.with_seat(0, draft.seats[0]._replace(touched=0))), players[1])
    await tx.make_due(_job(stored))
    return stored
