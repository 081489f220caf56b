"""Agreeing to talk, and sending and delivering messages.

A message waits as a notice for its reader's private chat. If they are at the match's web board, that takes it first.
"""

import json

from bot.core.cleanup import on_cleanup
from bot.core.clocks import DAY
from bot.core.jobs import Job
from bot.core.people import Actor, Chat, platform_of
from bot.core.store import Store, Transaction, action
from bot.engine import Refusal
from bot.features.lobby.actions.blocks import either_has_blocked
from bot.features.match.actions import presence
from bot.features.match.actions.chats import has_private_view
from bot.features.match.actions.queries import open_of
from bot.features.match.actions.saving import Change, announce_match, get_match, on_match_change
from bot.features.match.model.rows import readable
from bot.features.match.model.stored import Place, StoredMatch
from bot.messaging import notices
from bot.messaging.notices import NOTICE_WORK, Notice, on_notice_refused
from storage import Session, matches, talk
from storage import notices as stored_notices
from storage.talk import NOTICE_KIND as NOTICE_KIND

from .model import AFTER_THE_MATCH, Line, News, Partner, TalkState, after_one_more, checked_text, is_current, partner_in

MOST_CONSENTS = 200
MOST_UNDELIVERED = 20
_WEB_SECONDS = 10
"""How long a message is left for its reader's web board to take."""


async def state_in(store: Store, stored: StoredMatch, player: str) -> TalkState:
    """Whether a player of this match can write to their opponent."""
    partner = partner_in(stored, player)
    if partner is None or not is_current(stored, store.uptime.now()):
        return TalkState.CLOSED
    return await state_between(store.reader, player, partner.id)


async def state_between(db: Session, player: str, other: str) -> TalkState:
    if await talk.consent(db, player, other):  # A block would have deleted it.
        return TalkState.OPEN if await talk.consent(db, other, player) else TalkState.WAITING
    return TalkState.CLOSED if await either_has_blocked(db, player, other) else TalkState.UNASKED


async def partners_of(store: Store, player: str) -> list[Partner]:
    """Return the present opponents whom text in a player's private chat may be meant for."""
    db, since = store.reader, store.uptime.now() - AFTER_THE_MATCH
    ended = [row for seat in (0, 1) for row in await matches.ended_since(db, player, since, seat)]
    found: dict[str, Partner] = {}
    for stored in (*await open_of(db, player), *readable(ended)):
        partner = partner_in(stored, player)
        is_here = stored.place is Place.PRIVATE or await has_private_view(store, stored, stored.seat_of(player))
        if partner and (is_here or await talk.consent(db, player, partner.id)):
            found.setdefault(partner.id, partner)
    return list(found.values())


async def addressee(store: Store, player: str, partners: list[Partner]) -> Partner | None:
    """Return the only partner, or else the one whom the player has chosen. It is never guessed."""
    for partner in partners:
        consent = await talk.consent(store.reader, player, partner.id)
        if len(partners) == 1 or (consent and consent.is_chosen):
            return partner
    return None


@action
async def agree(tx: Transaction, actor: Actor, match_id: int) -> tuple[Partner, TalkState]:
    """Agree to talk with a match's opponent, who is told once, and choose them as the one to write to."""
    db, stored = tx.session, await get_match(tx, match_id)
    partner = await _locked_partner(tx, stored, actor.id)
    if not await talk.consent(db, actor.id, partner.id):
        is_asked = await talk.consent(db, partner.id, actor.id)
        if not is_asked:
            _require_current(stored, tx.now)
        await talk.add_consent(db, actor.id, partner.id, MOST_CONSENTS)
        await _tell(tx, stored, partner.id, News.AGREES if is_asked else News.ASKS)
    await talk.choose(db, actor.id, partner.id)
    return partner, await state_between(db, actor.id, partner.id)


@action
async def withdraw(tx: Transaction, actor: Actor, match_id: int) -> None:
    """Take back a consent. This is for the web board, whose player may have no chat to send /block in."""
    stored = await get_match(tx, match_id)
    await talk.withdraw(tx.session, actor.id, (await _locked_partner(tx, stored, actor.id)).id)
    announce_match(tx, stored)


@action
async def send(tx: Transaction, actor: Actor, match_id: int, typed: str) -> str:
    """Pass a message on to a match's opponent, and return its text."""
    db, stored, text = tx.session, await get_match(tx, match_id), checked_text(typed)
    partner = await _locked_partner(tx, stored, actor.id)
    _require_current(stored, tx.now)
    mine = await talk.consent(db, actor.id, partner.id)
    if not (mine and await talk.consent(db, partner.id, actor.id)):
        raise Refusal("That was not sent: you and {name} must both agree to messages first.", name=partner.name)
    if len(await _undelivered(db, match_id, partner.id)) >= MOST_UNDELIVERED:
        raise Refusal("That was not sent: your earlier messages have not reached {name} yet.", name=partner.name)
    await talk.change(db, mine, mine._replace(spent_until=after_one_more(mine.spent_until, tx.now)))
    await _tell(tx, stored, partner.id, News.TEXT, text)
    return text


async def _locked_partner(tx: Transaction, stored: StoredMatch, player: str) -> Partner:
    """Lock a player and their opponent, and return the opponent. Refuses if there is none, or a block."""
    partner = partner_in(stored, player)
    await tx.lock_players(player, partner and partner.id)
    if partner is None or await either_has_blocked(tx.session, player, partner.id):
        raise Refusal("You cannot write to this player.")
    return partner


def _require_current(stored: StoredMatch, now: float) -> None:
    if not is_current(stored, now):
        raise Refusal("That match is long over. You can write again during your next one.")


async def _tell(tx: Transaction, stored: StoredMatch, reader: str, news: News, text: str = "") -> None:
    seat = stored.seat_of(reader)
    # What the reader types next may be an answer to this, and must not go to someone else.
    await talk.drop_choice(tx.session, reader, unless=stored.players[1 - seat] or "")
    is_on_web = any(each.seat == seat for each in await presence.of_match(tx.session, stored.id))
    detail = {"news": news, "text": text, "at": tx.now}
    chat = Chat(platform_of(reader), "")
    await notices.post(tx, NOTICE_KIND, stored.id, chat, player=reader, detail=detail, after=_WEB_SECONDS * is_on_web)
    announce_match(tx, stored)


async def _undelivered(db: Session, match_id: int, reader: str) -> list[Notice]:
    return [notice for notice in await stored_notices.about(db, NOTICE_KIND, match_id) if notice.player == reader]


async def line_of(db: Session, stored: StoredMatch, notice: Notice) -> Line | None:
    """Return what a notice says, or None if the talk has been ended since."""
    detail, reader = json.loads(notice.detail), notice.player or ""
    partner = partner_in(stored, reader) if reader in stored.players else None
    if partner and await talk.consent(db, partner.id, reader):
        return Line(News(detail["news"]), partner, detail["text"])
    return None


async def take_lines(store: Store, stored: StoredMatch, reader: str) -> list[Line]:
    """Return what waits for a player at a match's web board, and delete it."""

    async def take(tx: Transaction) -> list[Line]:
        await tx.lock_players(reader)
        taken = await _undelivered(tx.session, stored.id, reader)
        for notice in taken:
            await _discard(tx, notice)
        return [line for notice in taken if (line := await line_of(tx.session, stored, notice))]

    return await store.run(None, take) if await _undelivered(store.reader, stored.id, reader) else []


async def _discard(tx: Transaction, notice: Notice) -> None:
    await stored_notices.remove(tx.session, notice.id)
    await tx.withdraw(Job(f"{NOTICE_WORK}:{platform_of(notice.chat)}", notice.id))


@on_notice_refused.add()
async def report_missed(store: Store, notice: Notice) -> None:
    """Tell a sender that their reader's private chat is closed to the bot."""

    async def report(tx: Transaction) -> None:
        stored = await get_match(tx, notice.subject)
        if (line := await line_of(tx.session, stored, notice)) and line.news is News.TEXT:
            await _tell(tx, stored, line.partner.id, News.MISSED)

    if notice.kind == NOTICE_KIND:
        await store.run(None, report)


@on_match_change.add(60)
async def drop_choices(tx: Transaction, change: Change) -> None:
    """Have both players of a new match asked again whom they are writing to, if they have several opponents."""
    old, new = change
    first, second = new.players
    if old and old.is_waiting and new.is_live and first and second:
        await talk.drop_choice(tx.session, first, unless=second)
        await talk.drop_choice(tx.session, second, unless=first)


@on_cleanup.add()
async def drop_old_messages(tx: Transaction) -> None:
    for notice in await stored_notices.of_kind(tx.session, NOTICE_KIND):
        if json.loads(notice.detail)["at"] < tx.now - DAY:
            await _discard(tx, notice)
