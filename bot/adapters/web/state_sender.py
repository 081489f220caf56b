"""Working out what one page has not yet been sent."""

from typing import NamedTuple

from bot.core.store import Store
from bot.engine import Opened, Phase
from bot.features.lobby.actions import blocks
from bot.features.lobby.actions.rematch import rematch_of, was_declined
from bot.features.match.actions import deadlines, giving_up, presence, queries
from bot.features.match.actions.presence import Presence
from bot.features.match.model.stored import Status, StoredMatch
from bot.features.match.screens.scenes import ShownGame
from bot.features.match.screens.web_actions import ActionButtons
from bot.features.match.screens.web_events import happenings, recalled
from bot.features.match.screens.web_parts import Json, Viewer, artwork_view, lookahead, steps, words
from bot.features.match.screens.web_state import state
from bot.features.talk import actions as talk
from bot.features.talk.model import LONGEST_TEXT, TalkState, partner_in
from bot.features.talk.screens import line_text, state_text
from bot.features.tournament.actions.queries import next_match_of
from bot.messaging.appearance import Appearance, appearance_of

from .catalogue import catalogue
from .protocol import Hello, Visitor

_MOST_EVENTS = 40
"""A page that has missed more jumps to the present."""
_RECALLED_EVENTS = 80
"""Enough to fill the page's list of plays."""
_OPENING_EVENTS = 8


class Sent(NamedTuple):
    """What a page has of its match. Watchers for whom this is equal can be sent the same message."""

    appearance: Appearance
    events: int | None
    summary: object = None
    """All that its last state was made from."""
    tree: object = None
    """The turn whose legal steps it has."""


async def presences(store: Store, match_id: int) -> frozenset[Presence]:
    """Return who is at a match's boards and what they last said, without what no page shows."""
    return frozenset(each._replace(uses_buttons=False) for each in await presence.of_match(store.db.reader, match_id))


class StateSender:
    """Remembers what one page has been sent, and builds the messages that bring it up to date."""

    def __init__(self, store: Store, hello: Hello) -> None:
        self.sent = Sent(Appearance.stored("", False, hello.language), hello.seen)
        self.present: frozenset[Presence] | None = None
        self.rematch_id: int | None = None
        self.wants_rematch = False
        """Whether the viewer has asked for a rematch, a replay or their next match, and so is taken to it."""
        self._was_open = hello.seen is not None
        """Whether the page was open before a rematch began, and so follows it unasked. Reconnecting counts."""
        self._last_rematch_id: int | None = None
        self._store = store
        self._hello = hello
        self._surroundings: Json = {}
        self._talk_state = TalkState.CLOSED
        self._buttons = ActionButtons()
        self._rated_key: object = None
        self._rated_seats: tuple[int, ...] = ()

    async def surroundings(self, visitor: Visitor, stored: StoredMatch) -> Json:
        """Return what has changed around the match: the words and artwork, who is there, and what they say."""
        appearance, variant = appearance_of(visitor.profiles[0]), stored.match.variant
        present = await presences(self._store, stored.id)
        parts: Json = {
            "catalogue": catalogue(appearance.t),
            "artwork": artwork_view(variant, appearance),
            "present": [any(each.seat == seat for each in present) for seat in (0, 1)],
        }
        old = self._surroundings
        message = {name: part for name, part in parts.items() if part is not old.get(name) and part != old.get(name)}
        for each in () if self.present is None else present - self.present:
            speaker = stored.players[each.seat]
            if each.phrase and not await blocks.has_blocked(self._store.db.reader, visitor.profiles[0].id, speaker):
                message.setdefault("phrases", []).append({"seat": each.seat, "phrase": each.phrase})
        self.sent, self.present, self._surroundings = self.sent._replace(appearance=appearance), present, parts
        self.forget_costs()
        return message

    def forget_costs(self) -> None:
        """Have the cost of giving up worked out again. The players' other matches may have changed it."""
        self._rated_key = None

    async def talk(self, stored: StoredMatch, seat: int, *, in_sight: bool) -> Json:
        """Return whether a seat can write to its opponent, if that has changed, and the lines that wait for it."""
        t, player, message = self.sent.appearance.t, stored.players[seat] or "", Json()
        state, partner = await talk.state_in(self._store, stored, player), partner_in(stored, player)
        if state is not self._talk_state:
            note = words(state_text(state, partner, t, on_web=True)) if partner else []
            message["talk"], self._talk_state = {"state": state.value, "note": note, "longest": LONGEST_TEXT}, state
        if in_sight and (lines := await talk.take_lines(self._store, stored, player)):
            message["lines"] = [words(line_text(line, t)) for line in lines]
        return message

    async def match_changes(self, visitor: Visitor, stored: StoredMatch, seats: tuple[int, ...]) -> Json:
        """Return what has changed in the match itself, for the visitor who has these seats."""
        store, sent, match, message = self._store, self.sent, stored.match, Json()
        t = sent.appearance.t
        rematch = await rematch_of(store, stored) if seats and stored.status is Status.FINISHED else None
        if not (rematch and rematch.is_live):
            self._was_open = True
        elif self._was_open:
            self.wants_rematch = True
        for replay_of in queries.replays if seats and stored.has_ended else ():
            rematch = await replay_of(store, stored) or rematch
        notes = await queries.notes_of(store, stored, t)
        following = None if rematch or len(seats) != 1 else await next_match_of(store, stored, seats[0])
        if following:
            rematch, notes = following, (*notes, t.text("Your next match has begun."))
        self.rematch_id = rematch.id if rematch else None
        self._last_rematch_id = self.rematch_id or self._last_rematch_id
        if not rematch and self._last_rematch_id and await was_declined(store, self._last_rematch_id):
            notes = (*notes, t.text("The rematch was declined."))
        if rematch and rematch.is_live and self.wants_rematch:
            message["nextMatch"] = rematch.id
        lost, paused = await deadlines.clock_outage(store, stored) if stored.clock else (0, False)
        rated = await self._find_rated_seats(stored, seats)
        moves = match.game.phase is Phase.MOVE and match.game.mover in seats and stored.is_live
        quick = moves and any(p.quick_play for p in visitor.profiles if p.id == stored.players[match.game.mover])
        # Not even the timing of a message may tell of the other side's steps, or of its wish to stop before a roll.
        private = [stored.seats[seat].holds_roll for seat in seats], moves and stored.steps_version, quick, rated
        public = stored.public_version, stored.names, stored.clock, None if paused else lost, notes
        summary = public, private if seats else None, t, rematch and rematch.version
        if summary == sent.summary:
            return message

        results = await queries.results_of(store, stored.id, match) if match.game.result else ()
        bottom = None if len(seats) > 1 else (*seats, 0)[0]
        game = ShownGame(stored, stored.snapshot, stored.chat, sent.appearance, bottom, results=results, notes=notes)
        viewer = Viewer(game, seats)
        message["state"] = shown = state(viewer, rematch, store.uptime.running() - lost, paused=paused)
        shown["actions"] = self._buttons.of(viewer, rematch, rated, is_next=following is not None)
        shown["move"] = {"steps": steps(match.variant, match.game.steps), "quick": quick} if moves else None
        tree = (match.turn, match.game.position, match.game.dice) if moves else sent.tree
        if tree != sent.tree:
            shown["move"]["tree"] = lookahead(match.tree, match.game.steps)[0]
        shown["happenings"] = await self._happenings(viewer, sent.events)
        self.sent = Sent(sent.appearance, stored.events, summary, tree)
        return message

    async def _find_rated_seats(self, stored: StoredMatch, seats: tuple[int, ...]) -> tuple[int, ...]:
        """Return the seats that would lose rating by giving up. It takes queries, so not every turn asks."""
        match, moved = stored.match, [seat.has_moved for seat in stored.seats]
        key = seats, moved, stored.hinted, stored.untimed, match.number, match.game.cube
        if key != self._rated_key and stored.is_live:
            self._rated_seats = tuple(
                [seat for seat in seats if await giving_up.loss_is_rated(self._store, stored, seat)]
            )
            self._rated_key = None if stored.between_games else key
        return self._rated_seats

    async def _happenings(self, viewer: Viewer, seen: int | None) -> list[Json]:
        """Return the events after the first `seen`, to act out, or in words alone if there are too many."""
        db, stored = self._store.db.reader, viewer.shown_game.stored
        number = stored.match.number
        if seen is None and self._hello.game is None and stored.events <= _OPENING_EVENTS and stored.is_live:
            # Whoever comes to a match that has just begun sees its opening throw.
            seen = None if any(stored.seats[seat].has_moved for seat in viewer.seats) else 0
        first = seen if seen is not None and seen <= stored.events else 0
        jumps = first != seen or stored.events - first > _MOST_EVENTS
        owed = jumps and (self._hello.game or number) < number
        events = await queries.events_since(db, stored, max(first, stored.events - _RECALLED_EVENTS))
        spans_games = owed or Opened in map(type, events)
        games = {game.match.number: game for game in await queries.games_of(db, stored)} if spans_games else {}
        return recalled(viewer, events, games, owed) if jumps else happenings(viewer, events, games)
