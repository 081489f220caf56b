"""How matches begin: challenges in groups, invitations, the queue, and games against the computer."""

import json
import re
import secrets
from typing import NamedTuple

from bot.engine import Match, Refusal
from storage import matches, views

from .club import Actor, Club, readable
from .endings import cancelled
from .people import Chat
from .seating import open_seating
from .table import Kind, Remark, Status, Table
from .terms import Terms, remember_terms

_CODE_LETTERS = "23456789ABCDEFGHJKMNPQRSTUVWXYZ"
_CODE_LENGTH = 12  # 59 bits
_MOST_WORDS = 20
_WORD = re.compile(r"[\w-]{1,32}")


class Invitee(NamedTuple):
    """The one person who may accept: `key` is a player's id, or a lower-case @username."""

    key: str
    name: str


def require_other(actor: Actor, invitee: Invitee) -> None:
    if _is(actor, invitee.key):
        raise Refusal("You cannot challenge yourself. Name a friend, or a level to play the computer.")


async def challenge(club: Club, actor: Actor, terms: Terms, invitee: Invitee | None) -> Table:
    """A challenge in a group, to one person or to anyone. It replaces the actor's earlier one there."""
    async with open_seating(club, actor) as seating:
        await seating.make_room(actor.id, actor.chat)
        named = {"invited": invitee.key, "name1": invitee.name} if invitee else {}
        table = await seating.create(Kind.CHALLENGE, terms, actor.chat, **named)
        await seating.show(table, actor.chat, seat=None, alert=1 if invitee else None)
        return table


async def invite(club: Club, actor: Actor, terms: Terms, private: Chat) -> Table:
    """An invitation with a code, shown in the actor's private chat."""
    async with open_seating(club, actor) as seating:
        await seating.make_room(actor.id)
        code = "".join(secrets.choice(_CODE_LETTERS) for _ in range(_CODE_LENGTH))
        table = await seating.create(Kind.INVITATION, terms, private, code=code)
        await seating.show(table, private, seat=0)
        return table


async def invite_again(club: Club, actor: Actor, terms: Terms, invitee: Invitee, theirs: Chat) -> Table:
    """A rematch between private chats: an invitation that needs no code, shown in both."""
    async with open_seating(club, actor) as seating:
        for table in await seating.open_tables(actor.id):
            if table.is_waiting and (table.row.kind, table.row.invited) == (Kind.INVITATION, invitee.key):
                raise Refusal("Your opponent has your challenge already.")
        await seating.make_room(actor.id)
        table = await seating.create(Kind.INVITATION, terms, actor.chat, invited=invitee.key, name1=invitee.name)
        await seating.show(table, actor.chat, seat=0)
        await seating.show(table, theirs, seat=1, alert=1)
        return table


async def play_computer(club: Club, actor: Actor, terms: Terms, level: str, *, abandon: bool) -> Table:
    """A match that starts at once. An unfinished one against the computer in this chat is lost, or else refuses it."""
    async with open_seating(club, actor) as seating:
        await seating.make_room(actor.id, actor.chat, abandon_computer=abandon)
        table = await seating.create(Kind.COMPUTER, terms, actor.chat, level=level)
        await seating.show(table, actor.chat, seat=0)
        return await club.store(seating.session, table, table.changed(status=Status.LIVE), actor)


async def accept(club: Club, actor: Actor, match_id: int, terms: Terms) -> Table:
    """Take up a challenge, on the terms that the actor read."""
    async with open_seating(club, actor) as seating:
        table = await club.load(match_id, seating.session)
        _require_waiting(table)
        if actor.id == table.row.player0:
            raise Refusal("You cannot accept your own challenge.")
        if not _may_accept(table, actor):
            raise Refusal("This challenge is for someone else. Start your own with /play.")
        if terms != Terms.of(table):
            raise Refusal("The terms have just changed. Look at them again.")
        await seating.make_room(actor.id, actor.chat if table.row.kind == Kind.CHALLENGE else None)
        return await seating.begin(table)


async def find_invitation(club: Club, actor: Actor, text: str) -> tuple[Table, str]:
    """The open invitation whose code begins the text, in any letter case, and the word for the dice after it."""
    code, word = (*text.split(maxsplit=1), "", "")[:2]
    row = await matches.with_code(club.db.reader, re.sub(r"[^0-9A-Z]", "", code.upper()))
    if row is None:
        raise Refusal("There is no invitation with that code. Check it, or ask for a new one.")
    if word:
        _require_word(word)
    return _joinable(Table.read(row), actor), word


async def join(club: Club, actor: Actor, invitation: Table, private: Chat, word: str) -> Table:
    """Take up an invitation. Each player gets a board in their own private chat."""
    async with open_seating(club, actor) as seating:
        return await seating.join(_joinable(await club.load(invitation.id, seating.session), actor), private, word)


async def join_queue(club: Club, actor: Actor, terms: Terms, private: Chat) -> Table:
    """Start a match with whoever has waited longest, on their terms, or else wait."""
    async with open_seating(club, actor) as seating:
        if any(t.is_waiting and t.row.kind == Kind.QUEUE for t in await seating.open_tables(actor.id)):
            raise Refusal("You are already waiting for an opponent. I will write as soon as someone joins.")
        if row := await matches.longest_queued(seating.session, other_than=actor.id):
            return await seating.join(Table.read(row), private)
        await seating.make_room(actor.id)
        table = await seating.create(Kind.QUEUE, terms, private)
        await seating.show(table, private, seat=0)
        return table


async def turn_down(club: Club, actor: Actor, match_id: int, why: Remark) -> Table:
    """Withdraw one's own challenge, or decline another's."""

    def act(table: Table) -> Table:
        _require_waiting(table)
        if why is Remark.WITHDRAWN and actor.id != table.row.player0:
            raise Refusal("Only the challenger can withdraw this.")
        if why is Remark.DECLINED and not _is(actor, table.row.invited):
            raise Refusal("This challenge is for someone else. Start your own with /play.")
        return cancelled(club, table, why)

    return await club.change(match_id, actor, act)


async def change_terms(club: Club, actor: Actor, match_id: int, terms: Terms) -> Table:
    def act(table: Table) -> Table:
        _require_waiting(table)
        if actor.id != table.row.player0:
            raise Refusal("Only the challenger can change the terms.")
        return table.showing(Match.new(terms.variant, terms.length)).changed(pace=terms.pace)

    return await club.change(match_id, actor, act, lambda session, _: remember_terms(session, actor.chat, terms))


async def add_word(club: Club, actor: Actor, word: str) -> Table:
    """Mix a word into the dice of a challenge here: the actor's own, one for them, or the newest open one."""
    _require_word(word)
    here = [view.match_id for view in await views.in_chat(club.db.reader, actor.chat.key)]
    rows = [row for match_id in here if (row := await matches.get(club.db.reader, match_id))]
    mine = [t for t in readable(rows) if t.is_waiting and (actor.id in t.players or _may_accept(t, actor))]
    if not mine:
        raise Refusal("A word can be added only while a challenge of yours, or for you, is waiting here.")

    def act(table: Table) -> Table:
        _require_waiting(table)
        words = json.loads(table.row.words) | {actor.id: word}
        if len(words) > _MOST_WORDS and actor.id not in table.players:
            raise Refusal("Too many words have been added to this challenge.")
        return table.changed(words=json.dumps(words))

    chosen = max(mine, key=lambda table: (_is(actor, table.row.invited), actor.id in table.players, table.id))
    return await club.change(chosen.id, actor, act)


def _require_word(word: str) -> None:
    if not _WORD.fullmatch(word):
        raise Refusal("Give one word of up to 32 letters, digits or hyphens.")


def _is(actor: Actor, invited: str | None) -> bool:
    return invited == actor.id or (actor.profile.username is not None and invited == f"@{actor.profile.username}")


def _may_accept(table: Table, actor: Actor) -> bool:
    row = table.row
    if row.kind != Kind.CHALLENGE:
        return actor.chat.private and row.invited == actor.id
    here = (row.chat, row.topic) == (actor.chat.key, actor.chat.topic)
    return here and (row.invited is None or _is(actor, row.invited))


def _require_waiting(table: Table) -> None:
    if table.row.status == Status.CANCELLED:
        raise Refusal("This challenge is no longer open.")
    if not table.is_waiting:
        raise Refusal("This challenge has already been accepted.")


def _joinable(table: Table, actor: Actor) -> Table:
    if table.row.remark == Remark.EXPIRED:
        raise Refusal("That invitation has expired. Ask for a new one.")
    if table.row.remark == Remark.WITHDRAWN:
        raise Refusal("That invitation was withdrawn.")
    if not table.is_waiting:
        raise Refusal("That code has already been used.")
    if table.row.player0 == actor.id:
        raise Refusal("That is your own invitation. Send the code to a friend.")
    return table
