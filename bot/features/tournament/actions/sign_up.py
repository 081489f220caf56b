"""Before a tournament starts: drafting, posting and editing its sign-up. Also joining and leaving it."""

from collections.abc import Callable
from dataclasses import replace

from bot.core.clocks import MINUTE
from bot.core.people import Actor
from bot.core.profiles import register
from bot.core.store import Store, Transaction, action
from bot.engine import Refusal
from bot.features.club import actions as club_actions
from bot.features.match.actions.giving_up import points_at_stake
from bot.features.match.actions.saving import change_match, get_match
from bot.features.match.model.stored import Place, StoredMatch
from bot.features.tournament.model import changes, progress
from bot.features.tournament.model.consequences import consequences_of
from bot.features.tournament.model.options import Options, TournamentDraft
from bot.features.tournament.model.progress import verdict_of
from bot.features.tournament.model.stored import StoredTournament, load
from bot.features.tournament.model.tournament import MOST_ENTRANTS, Stage
from bot.messaging import notices
from storage import Session, tournaments
from storage.tournaments import DraftRow

from . import league, saving

MOST_OPEN = 5
"""In one community."""
MOST_OPEN_OF_A_MEMBER = 3

EDITED = "tournament-edited"
"""The kind of notice that tells entrants of new options."""

_MOST_DRAFTS = 5
_AMENDABLE_FOR = 30 * MINUTE


async def _post_sign_up(
    tx: Transaction, actor: Actor, options: Options, place: Place, *, is_admin: bool
) -> StoredTournament:
    """Post a sign-up in the actor's chat, with the actor as its director."""
    options.check(tx.now)
    await _require_may_open(tx, actor, is_admin=is_admin)
    await register(tx, actor.profile)
    chat = replace(actor.chat, language=actor.chat.language or actor.profile.language or actor.profile.client_language)
    new = await league.seeded(
        tx, actor, StoredTournament.new(options, chat, place, actor.id, tx.now), is_admin=is_admin
    )
    stored = await saving.add(tx, new)
    if entered := stored.tournament.active:
        await saving.call_entrants(tx, stored, league.NEW_SEASON, entered)
    return stored


post_sign_up = action(_post_sign_up)


async def _require_may_open(tx: Transaction, actor: Actor, *, is_admin: bool) -> None:
    """Refuse where the club's settings or the limits allow the actor no further tournament."""
    await tx.lock_players(actor.id)
    await tx.session.lock(actor.chat.community_key)
    await club_actions.require_unbanned(tx, actor.chat, actor.id)
    await club_actions.require_for_play(tx.session, actor.chat)
    if not is_admin:
        await club_actions.require_director(tx.session, actor)
    others = await tournaments.open_in(tx.session, actor.chat.community_key)
    if len(others) >= MOST_OPEN:
        raise Refusal("There are {most} open tournaments here, which is the limit. See /tournament.", most=MOST_OPEN)
    if not is_admin and sum(other.director == actor.id for other in others) >= MOST_OPEN_OF_A_MEMBER:
        raise Refusal(
            "You direct {most} open tournaments here, which is the limit. See /tournament.", most=MOST_OPEN_OF_A_MEMBER
        )


@action
async def join(tx: Transaction, actor: Actor, tournament_id: int) -> StoredTournament:
    """Sign the actor up, check them in, bring them back, or ask for them to be admitted."""
    await tx.lock_players(actor.id)
    old = await saving.load_for_update(tx, tournament_id)
    old.require_reader(actor)
    await club_actions.require_unbanned(tx, old.chat, actor.id)
    await register(tx, actor.profile)
    new, number = old.with_player(actor.id)
    joined = changes.join(new.tournament, number, is_director=actor.id == old.director)
    if number in joined.asking:
        await notices.post(tx, saving.ASKING, old.id, old.chat, detail={"entrants": [number]}, final=False)
    return await saving.save(tx, old, new.with_tournament(joined))


@action
async def leave(
    tx: Transaction, actor: Actor, tournament_id: int, *, is_sure: bool, shown: str | None = None
) -> StoredTournament:
    """Withdraw the actor. Once it has started this concedes, so nothing changes unless the actor `is_sure`."""
    old = await saving.load_for_update(tx, tournament_id)
    old.require_reader(actor)
    number = old.with_player(actor.id)[1]
    left = changes.leave(old.tournament, number)
    if left.entrants[number].seed and not is_sure:
        return old
    playing = await match_to_concede(tx, old, number)
    consequences_of(old.tournament, left, number).require_agreed(shown, stake_of(playing, actor.id))
    pairing = left.next_pairing(number)
    if pairing and pairing.match_id:
        seat = pairing.entrants.index(number)
        conceded = await change_match(tx, pairing.match_id, lambda match: match.conceded(seat, tx.dice))
        left = progress.with_concession(left, pairing, verdict_of(conceded))
    return await saving.save(tx, old, old.with_tournament(left))


async def match_to_concede(source: Store | Transaction, stored: StoredTournament, entrant: int) -> StoredMatch | None:
    pairing = stored.tournament.next_pairing(entrant)
    return await get_match(source, pairing.match_id) if pairing and pairing.match_id else None


def stake_of(playing: StoredMatch | None, player: str) -> int:
    """Return what conceding would cost where a game is paid for, and otherwise 0."""
    return points_at_stake(playing, playing.seat_of(player)) if playing else 0


@action
async def take_request_back(tx: Transaction, actor: Actor, tournament_id: int, entrant: int) -> None:
    old = await saving.load_for_update(tx, tournament_id)
    old.require_reader(actor)
    changes.require_asking(old.tournament, entrant)
    if old.number_of(actor.id) != entrant:
        raise Refusal("Only the player who asked can take this request back.")
    await saving.save(tx, old, old.with_tournament(changes.leave(old.tournament, entrant)))


class Outdated(Refusal):
    """The draft is no longer what the pressed message shows."""


@action
async def begin_draft(
    tx: Transaction, actor: Actor, options: Options, unused: str, *, is_admin: bool
) -> TournamentDraft:
    """Store the draft of a new tournament."""
    options.check(tx.now)
    await _require_may_open(tx, actor, is_admin=is_admin)
    return await _add_draft(tx, actor, TournamentDraft(0, 1, options, unused, None, 0))


@action
async def begin_next_season(tx: Transaction, actor: Actor, tournament_id: int, *, is_admin: bool) -> TournamentDraft:
    """Store the draft of a finished league's next season, with the same options."""
    await _require_may_open(tx, actor, is_admin=is_admin)
    last = await league.last_season(tx, actor, tournament_id, is_admin=is_admin)
    options = replace(last.options, rules=replace(last.options.rules, last_season=last.id), schedule=None)
    return await _add_draft(tx, actor, TournamentDraft(0, 1, options, "", None, 0))


@action
async def begin_edit(tx: Transaction, actor: Actor, tournament_id: int, *, is_admin: bool) -> TournamentDraft:
    """Store a draft of a posted sign-up's options."""
    await tx.lock_players(actor.id)
    stored = await _editable(tx, actor, tournament_id, is_admin=is_admin)
    return await _add_draft(tx, actor, TournamentDraft(0, 1, stored.options, "", stored.id, stored.acts))


async def find_draft(store: Store, actor: Actor, draft_id: int) -> TournamentDraft:
    return await _load_draft(store.db.reader, actor, draft_id)


async def with_real_start(store: Store, draft: TournamentDraft) -> TournamentDraft:
    """Return a draft with the start that saving it now would set, since an edited start waits for its check-in."""
    if draft.tournament_id is None:
        return draft
    try:
        new = _edited(await load(store.reader, draft.tournament_id), draft.options, store.uptime.now())
    except Refusal:  # Save will say why.
        return draft
    return draft._replace(options=replace(draft.options, schedule=new.schedule))


async def latest_draft(store: Store, actor: Actor) -> TournamentDraft | None:
    """Return the draft that the actor is working on here, which typed words can change."""
    row = await tournaments.latest_draft(
        store.db.reader, actor.id, actor.chat.community_key, store.uptime.now() - _AMENDABLE_FOR
    )
    return _from_row(row) if row else None


@action
async def change_draft(
    tx: Transaction, actor: Actor, draft_id: int, how: Callable[[Options], Options], unused: str | None = None
) -> TournamentDraft:
    """Change a draft's options. They are not checked here, since a day may be chosen before its hour."""
    await tx.lock_players(actor.id)
    old = await _load_draft(tx.session, actor, draft_id)
    new = old._replace(
        version=old.version + 1, options=how(old.options), unused=old.unused if unused is None else unused
    )
    await tournaments.put_draft(tx.session, _to_row(tx, actor, new))
    return new


@action
async def discard_draft(tx: Transaction, actor: Actor, draft_id: int) -> None:
    await tx.lock_players(actor.id)
    await tournaments.remove_draft(tx.session, (await _load_draft(tx.session, actor, draft_id)).id)


@action
async def publish_draft(
    tx: Transaction, actor: Actor, draft_id: int, version: int, place: Place, *, is_admin: bool
) -> StoredTournament:
    """Post the sign-up, or edit the posted one. `version` is the one that the director saw."""
    await tx.lock_players(actor.id)
    draft = await _load_draft(tx.session, actor, draft_id)
    if draft.version != version:
        raise Outdated("This draft has changed. Check it once more.")
    await tournaments.remove_draft(tx.session, draft.id)
    if draft.tournament_id is None:
        return await _post_sign_up(tx, actor, draft.options, place, is_admin=is_admin)
    old = await _editable(tx, actor, draft.tournament_id, is_admin=is_admin)
    if old.acts != draft.acts:
        raise Refusal("That is done already, or a director has changed something since. Look again with Direct.")
    if draft.options == old.options:
        return old
    new = _edited(old, draft.options, tx.now)
    if new.tournament.last_season != old.tournament.last_season:
        new = await league.seeded(tx, actor, new, is_admin=is_admin)
    await saving.call_entrants(tx, old, EDITED, new.tournament.active)
    return await saving.save(tx, old, new)


def _edited(old: StoredTournament, options: Options, now: float) -> StoredTournament:
    """Return a sign-up with new options. A check-in is for one start, so a new start clears it."""
    options.check(now)
    if len(old.tournament.active) > (most := MOST_ENTRANTS[options.rules.format]):
        raise Refusal("That format takes {most} players, and more have joined.", most=most)
    new = replace(old.with_options(options), acts=old.acts + 1)
    is_same_start = (old.schedule and old.schedule.start) == (new.schedule and new.schedule.start)
    if is_same_start and bool(new.check_in) == bool(old.check_in):
        return new
    if new.schedule and new.check_in:  # So that the entrants are told the real start.
        new = replace(new, schedule=new.schedule.with_time_to_check_in(now))
    entrants = tuple(entrant._replace(checked_in=False) for entrant in new.tournament.entrants)
    # A sign-up with no start lapses by its age, which must not end it the moment that its start is taken away.
    return replace(new, tournament=replace(new.tournament, stage=Stage.SIGN_UP, entrants=entrants), created_at=now)


async def _editable(tx: Transaction, actor: Actor, tournament_id: int, *, is_admin: bool) -> StoredTournament:
    stored = await saving.load_as_director(tx, actor, tournament_id, is_admin=is_admin)
    progress.require_sign_up(stored.tournament)
    return stored


async def _add_draft(tx: Transaction, actor: Actor, draft: TournamentDraft) -> TournamentDraft:
    row = await tournaments.add_draft(tx.session, _to_row(tx, actor, draft))
    await tournaments.keep_newest_drafts(tx.session, actor.id, _MOST_DRAFTS)
    return draft._replace(id=row.id)


async def _load_draft(db: Session, actor: Actor, draft_id: int) -> TournamentDraft:
    row = await tournaments.get_draft(db, draft_id)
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
