"""A draft holds a tournament's options while its director looks them over, before posting or editing a sign-up."""

from collections.abc import Callable
from dataclasses import replace
from typing import NamedTuple

from bot.core.clocks import MINUTE
from bot.core.people import Actor
from bot.core.store import Store, Transaction, action
from bot.engine import Refusal
from bot.features.match.model.stored import Place
from bot.features.tournament.model import progress
from bot.features.tournament.model.options import Options
from bot.features.tournament.model.stored import StoredTournament
from bot.features.tournament.model.tournament import MOST_ENTRANTS, Stage
from bot.messaging import notices
from storage import Session, drafts
from storage.drafts import DraftRow

from . import saving, sign_up

EDITED = "tournament-edited"
"""The kind of notice that tells entrants of new options."""

_MOST_OF_A_DIRECTOR = 5
_AMENDABLE_FOR = 30 * MINUTE
_CALLED_AT_ONCE = 25


class TournamentDraft(NamedTuple):
    id: int
    version: int
    options: Options
    unused: str
    """The typed words that set nothing."""
    tournament_id: int | None
    """The sign-up that it edits, if any."""
    acts: int
    """That sign-up's count of directors' acts, when the draft was made."""


class Outdated(Refusal):
    """The draft is no longer what the pressed message shows."""


@action
async def begin(tx: Transaction, actor: Actor, options: Options, unused: str, *, is_admin: bool) -> TournamentDraft:
    options.check(tx.now)
    await sign_up.require_may_open(tx, actor, is_admin=is_admin)
    return await _add(tx, actor, TournamentDraft(0, 1, options, unused, None, 0))


@action
async def begin_edit(tx: Transaction, actor: Actor, tournament_id: int, *, is_admin: bool) -> TournamentDraft:
    await tx.lock_players(actor.id)
    stored = await _editable(tx, actor, tournament_id, is_admin=is_admin)
    return await _add(tx, actor, TournamentDraft(0, 1, stored.options, "", stored.id, stored.acts))


async def find(store: Store, actor: Actor, draft_id: int) -> TournamentDraft:
    return await _load(store.db.reader, actor, draft_id)


async def amendable(store: Store, actor: Actor) -> TournamentDraft | None:
    """The draft that the actor is working on here, which typed words can change."""
    row = await drafts.latest(store.db.reader, actor.id, actor.chat.community_key, store.uptime.now() - _AMENDABLE_FOR)
    return _from_row(row) if row else None


@action
async def change(
    tx: Transaction, actor: Actor, draft_id: int, how: Callable[[Options], Options], unused: str | None = None
) -> TournamentDraft:
    """The options are not checked here, since a day may be chosen before its hour."""
    await tx.lock_players(actor.id)
    old = await _load(tx.session, actor, draft_id)
    new = old._replace(
        version=old.version + 1, options=how(old.options), unused=old.unused if unused is None else unused
    )
    await drafts.put(tx.session, _to_row(tx, actor, new))
    return new


@action
async def discard(tx: Transaction, actor: Actor, draft_id: int) -> None:
    await tx.lock_players(actor.id)
    await drafts.remove(tx.session, (await _load(tx.session, actor, draft_id)).id)


@action
async def publish(
    tx: Transaction, actor: Actor, draft_id: int, version: int, place: Place, *, is_admin: bool
) -> StoredTournament:
    """Post the sign-up, or edit the posted one. `version` is the one that the director saw."""
    await tx.lock_players(actor.id)
    draft = await _load(tx.session, actor, draft_id)
    if draft.version != version:
        raise Outdated("This draft has changed. Check it once more.")
    await drafts.remove(tx.session, draft.id)
    if draft.tournament_id is None:
        return await sign_up.post_sign_up(tx, actor, draft.options, place, is_admin=is_admin)
    old = await _editable(tx, actor, draft.tournament_id, is_admin=is_admin)
    if old.acts != draft.acts:
        raise Refusal("That is done already, or a director has changed something since. Look again with Direct.")
    if draft.options == old.options:
        return old
    new = _edited(old, draft.options, tx.now)
    entrants = new.tournament.active
    for first in range(0, len(entrants) or 1, _CALLED_AT_ONCE):
        await notices.post(tx, EDITED, old.id, old.chat, detail={"entrants": entrants[first : first + _CALLED_AT_ONCE]})
    return await saving.save(tx, old, new)


def _edited(old: StoredTournament, options: Options, now: float) -> StoredTournament:
    """A check-in is for one start, so a new start has a new one."""
    options.check(now)
    if len(old.tournament.active) > (most := MOST_ENTRANTS[options.rules.format]):
        raise Refusal("That format takes {most} players, and more have joined.", most=most)
    new = replace(old.with_options(options), acts=old.acts + 1)
    if (old.schedule and old.schedule.start) == (new.schedule and new.schedule.start):
        return new
    entrants = tuple(entrant._replace(checked_in=False) for entrant in new.tournament.entrants)
    # A sign-up with no start lapses by its age, which must not end it the moment that its start is taken away.
    return replace(new, tournament=replace(new.tournament, stage=Stage.SIGN_UP, entrants=entrants), created_at=now)


async def _editable(tx: Transaction, actor: Actor, tournament_id: int, *, is_admin: bool) -> StoredTournament:
    stored = await saving.take(tx, tournament_id)
    stored.require_director(actor, is_admin)
    progress.require_sign_up(stored.tournament)
    return stored


async def _add(tx: Transaction, actor: Actor, draft: TournamentDraft) -> TournamentDraft:
    row = await drafts.add(tx.session, _to_row(tx, actor, draft))
    await drafts.keep_newest(tx.session, actor.id, _MOST_OF_A_DIRECTOR)
    return draft._replace(id=row.id)


async def _load(db: Session, actor: Actor, draft_id: int) -> TournamentDraft:
    row = await drafts.get(db, draft_id)
    if row is None or (row.director, row.community) != (actor.id, actor.chat.community_key):
        raise Refusal("That draft has been posted or discarded, or has lapsed. See /tournament.")
    return _from_row(row)


def _from_row(row: DraftRow) -> TournamentDraft:
    return TournamentDraft(row.id, row.version, Options.loads(row.options), row.unused, row.tournament_id, row.acts)


def _to_row(tx: Transaction, actor: Actor, draft: TournamentDraft) -> DraftRow:
    return DraftRow(
        id=draft.id,
        version=draft.version,
        director=actor.id,
        community=actor.chat.community_key,
        options=draft.options.dumps(),
        unused=draft.unused,
        tournament_id=draft.tournament_id,
        acts=draft.acts,
        changed_at=tx.now,
    )
