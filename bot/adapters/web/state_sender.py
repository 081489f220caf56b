"""Works out what one page has yet to be told."""

from bot.core.store import Store
from bot.engine import Match, Opened, Phase
from bot.engine.variant import Contact
from bot.features.lobby.actions import blocks
from bot.features.lobby.actions.rematch import rematch_of
from bot.features.match.actions import deadlines, endings, presence, queries
from bot.features.match.model.stored import Status, StoredMatch
from bot.features.match.screens.shown_game import ShownGame
from bot.features.match.screens.web_events import happenings, recalled
from bot.features.match.screens.web_parts import Json, Viewer, lookahead, steps
from bot.features.match.screens.web_state import Extras, state
from bot.messaging.appearance import Appearance, appearance_of
from renderer.artwork import artwork

from .catalogue import catalogue
from .protocol import Hello, Visitor

_MOST_EVENTS = 40
"""A page that has missed more jumps to the present."""
_RECALLED_EVENTS = 80
"""Enough to fill the page's list of plays."""
_OPENING_EVENTS = 8


def seats_of(visitor: Visitor, stored: StoredMatch) -> tuple[int, ...]:
    own = {profile.id for profile in visitor.profiles}
    return tuple(seat for seat, player in enumerate(stored.players) if player in own)


class StateSender:
    def __init__(self, store: Store, hello: Hello) -> None:
        self._store = store
        self._hello = hello
        self._seen = hello.seen
        self._look = Appearance.stored("", False, hello.language)
        """The one whose words and artwork the page has."""
        self._told: dict[str, object] = {}
        self._heard: set[presence.Presence] | None = None
        self._rated: tuple[int, ...] = ()
        self.rematch: int | None = None
        self.follows = False
        """Whether the viewer has asked for a rematch, and so is taken to it."""

    async def surroundings(self, visitor: Visitor, stored: StoredMatch) -> Json:
        """What has changed around the match since the last message: its look, who is there, and what they say."""
        self._look = appearance = appearance_of(visitor.profiles[0])
        variant = stored.match.variant
        present = await presence.of_match(self._store.db.reader, stored.id)
        parts: Json = {
            "catalogue": catalogue(appearance.t),
            "artwork": artwork(
                appearance.theme, variant.same_way, variant.contact is Contact.HIT, appearance.home_left
            ),
            "present": [any(each.seat == seat for each in present) for seat in (0, 1)],
        }
        message = {name: part for name, part in parts.items() if self._is_new(name, part)}
        spoken = {each._replace(uses_buttons=False) for each in present if each.phrase}
        for each in () if self._heard is None else spoken - self._heard:
            if not await blocks.has_blocked(self._store.db.reader, visitor.profiles[0].id, stored.players[each.seat]):
                message.setdefault("phrases", []).append({"seat": each.seat, "phrase": each.phrase})
        self._heard = spoken
        self._told.pop("rating", None)  # The players' other matches may have changed what this one is worth.
        return message

    async def news(self, visitor: Visitor, stored: StoredMatch) -> Json:
        """What has changed in the match since the last message."""
        appearance, seats = self._look, seats_of(visitor, stored)
        message: Json = {}
        finished = stored.status is Status.FINISHED
        rematch = await rematch_of(self._store, stored) if finished and seats else None
        self.rematch = rematch.id if rematch else None
        if rematch and rematch.is_live and self.follows:
            message["sequel"] = rematch.id
        # Not even the timing of a message may tell of the other side's steps, or of its wish to stop before a roll.
        own = [stored.seats[seat].holds_roll for seat in seats]
        lost, paused = await deadlines.clock_outage(self._store, stored)
        clock = stored.clock, None if paused else lost
        notes = [await note(self._store, stored, appearance.t) for note in queries.result_notes if stored.has_ended]
        extras = Extras(rematch, await self._rated_seats(stored, seats), tuple(filter(None, notes)))
        public = stored.public_version, own, clock, stored.names, appearance.t, rematch and rematch.version, extras[1:]
        moves = stored.is_live and stored.match.game.phase is Phase.MOVE and stored.match.game.mover in seats
        mover = stored.players[stored.match.game.mover]
        quick = any(profile.quick_play for profile in visitor.profiles if profile.id == mover)
        if self._is_new("state", (public, moves and (stored.steps_version, quick))):
            results = await queries.results_of(self._store, stored.id, stored.match)
            seat = None if len(seats) > 1 else (*seats, 0)[0]
            viewer = Viewer(ShownGame(stored, stored.snapshot, stored.chat, appearance, seat, results=results), seats)
            message["state"] = told = state(viewer, extras, self._store.uptime.running() - lost, paused=paused)
            told["move"] = self._move(stored.match, quick) if moves else None
            told["happenings"] = await self._happenings(viewer)
        return message

    async def _rated_seats(self, stored: StoredMatch, seats: tuple[int, ...]) -> tuple[int, ...]:
        """Return the seats that would lose rating by giving up. It takes queries, so not every turn asks."""
        moved = [seat.has_moved for seat in stored.seats]
        if stored.is_live and self._is_new("rating", (seats, moved, stored.hinted, stored.between_games)):
            self._rated = tuple([seat for seat in seats if await endings.loss_is_rated(self._store, stored, seat)])
        return self._rated

    def _is_new(self, name: str, value: object) -> bool:
        known, self._told[name] = self._told.get(name), value
        return known is not value and known != value

    def _move(self, match: Match, quick: bool) -> Json:
        move: Json = {"steps": steps(match.variant, match.game.steps), "quick": quick}
        if self._is_new("tree", (match.turn, match.tree.root)):
            move["tree"] = lookahead(match.tree, match.game.steps)[0]
        return move

    async def _happenings(self, viewer: Viewer) -> list[Json]:
        db, stored = self._store.db.reader, viewer.shown_game.stored
        seen, self._seen, number = self._seen, stored.events, stored.match.number
        if seen is None and self._hello.game is None and stored.events <= _OPENING_EVENTS and stored.is_live:
            # Whoever comes to a match that has just begun sees its opening throw.
            seen = None if any(stored.seats[seat].has_moved for seat in viewer.seats) else 0
        first = seen if seen is not None and seen <= stored.events else 0
        jumps = first != seen or stored.events - first > _MOST_EVENTS
        owed = jumps and (self._hello.game or number) < number
        events = await queries.events_since(db, stored, max(first, stored.events - _RECALLED_EVENTS))
        spans_games = owed or any(isinstance(event, Opened) for event in events)
        games = {game.match.number: game for game in await queries.games_of(db, stored)} if spans_games else {}
        return recalled(viewer, events, games, owed) if jumps else happenings(viewer, events, games)
