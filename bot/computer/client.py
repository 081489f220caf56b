"""The computer as the rest of the bot calls it. The work is done in workers, so no call holds up the event loop."""

import asyncio
import math
import time
from collections.abc import AsyncGenerator, Callable
from contextlib import nullcontext, suppress
from enum import StrEnum
from importlib.util import find_spec
from typing import Any, Literal, NamedTuple, TypeVar, cast

from bot.core.memory import memory_limit
from bot.core.tasks import PlayerQueues
from bot.engine import Event, Match, Play, Record, Refusal, Variant

from . import advice, rollouts
from .analysis import ReviewBuilder, examine
from .engines import GAMES, Engine, Job, Level, engines_for
from .process import ComputerFailed, EngineProcess, cannot_run
from .review import Review
from .rollouts import Batch, Plan, Rollout
from .room import IN_PLAY_SECONDS, Room
from .supervisor import Priority, Supervisor

Result = TypeVar("Result")

_ROOM_FOR_TWO_ENGINES = 800 * 10**6
_GIVE_WAY_SECONDS = 1


class Readiness(StrEnum):
    """Whether an engine can play now."""

    READY = "ready"
    LOADING = "loading"
    UNAVAILABLE = "unavailable"


class EngineStatus(NamedTuple):
    """Whether the computer can play a game here, and with what."""

    readiness: Readiness
    engine: Engine
    reason: str | None = None
    """For the host, in English: why no engine can run, or why a preferred one does not."""


class Computer:
    """Plays, hints, reviews and rolls out. An engine's worker starts when about to be wanted, and leaves when idle.

    Turns go first, then hints, reviews and rollouts. A worker that dies or hangs is restarted and asked again; if that
    fails too, the call raises ComputerFailed. Any call may be cancelled. Engines work side by side when both are
    wanted and memory allows. Backgammon is bgsage's where that can load, unless `backgammon_engine` is "own".
    """

    def __init__(self, backgammon_engine: Literal["auto", "own"] = "auto") -> None:
        self._sage_is_missing = backgammon_engine == "auto" and not find_spec("bgsage")
        engines = [Engine.OWN] if backgammon_engine == "own" or self._sage_is_missing else list(Engine)
        self._workers = {engine: EngineProcess(engine) for engine in engines}
        shared = Supervisor() if len(engines) > 1 and memory_limit() < _ROOM_FOR_TWO_ENGINES else None
        self._supervisors = {engine: shared or Supervisor() for engine in engines}
        self._room = Room(self._supervisors)
        # Reviews and rollouts that took turns would swap the engines for every job.
        self._long_work = asyncio.Lock() if shared else nullcontext()
        self._awaited = 0
        """How many reviews and rollouts somebody waits for."""
        self._askers = PlayerQueues()
        self._rollers = PlayerQueues(rollouts.MOST_PLAYERS)

    async def start(self) -> None:
        """Begin compiling the kernels if set-up has not, so that no game has to. Returns at once."""
        if self._workers[Engine.OWN].must_compile:
            self._load(Engine.OWN, GAMES[Engine.OWN][0])

    async def close(self) -> None:
        """Stop the workers. Calls that are still waiting raise ComputerFailed."""
        await asyncio.gather(*(supervisor.close() for supervisor in set(self._supervisors.values())))

    def prepare(self, variant: Variant) -> None:
        """Begin loading a game's engine that will probably be wanted, unless short memory is holding another."""
        engine = self._usable(variant)[0]
        worker = self._workers[engine]
        self._room.want(engine)
        if worker.should_load(variant) and self._supervisors[engine].held in (None, worker):
            with suppress(ComputerFailed):
                self._load(engine, variant)

    def is_compiling(self, variant: Variant) -> bool:
        """Whether this game has to wait for the kernels to compile, which its player should be told."""
        held = self._supervisors[self._usable(variant)[0]].held
        return bool(held and held.is_compiling)

    async def unavailable(self, variant: Variant, wait: float = 1.5) -> Refusal | None:
        """Why the computer cannot play this game here, if it cannot.

        An engine that is still loading after `wait` seconds counts as available, and its first turn waits for it.
        """
        return cannot_run() if (await self.status(variant, wait)).readiness is Readiness.UNAVAILABLE else None

    async def status(self, variant: Variant, wait: float = 1.5) -> EngineStatus:
        """Begin loading the game's engine, and return its status. One that is untried gets up to `wait` seconds."""
        reasons = ["bgsage: it is not installed"] if self._sage_is_missing and variant in GAMES[Engine.SAGE] else []
        for engine in (engines := self._engines(variant)):
            worker = self._workers[engine]
            if engine in self._usable(variant) and worker.should_load(variant):
                self._room.want(engine)
                loading = self._load(engine, variant)
                if variant not in worker.playable:
                    await asyncio.wait([loading], timeout=wait)
            if not (reason := worker.unloadable.get(variant)):
                readiness = Readiness.READY if variant in worker.playable else Readiness.LOADING
                return EngineStatus(readiness, engine, "; ".join(reasons) or None)
            reasons.append(f"{'bgsage' if engine is Engine.SAGE else 'our networks'}: {reason}")
        return EngineStatus(Readiness.UNAVAILABLE, engines[-1], "; ".join(reasons))

    async def decide(self, match: Match, seat: int, level: Level) -> Event | None:
        """What the computer does in this seat, or None to roll.

        The opponent's offer to resign comes first, whoever's turn it is: the answer is the opponent's Resigned, or
        Declined. Otherwise it is Took, Beavered or Passed, Doubled or None, or Played. In a bear-off that is lost
        for certain it may be its own Resigned, at a value of 1 when no other is possible. It makes no offers.
        """
        return await self._ask(Priority.TURN, advice.decide, match, seat, level)

    async def choose(self, match: Match, level: Level) -> Play:
        """The play that this level makes with the dice on the board."""
        return await self._ask(Priority.TURN, advice.choose, match, level)

    async def hint(self, match: Match, count: int = advice.HINTED_PLAYS, asker: str = "") -> advice.Hint:
        """The best `count` plays of the whole roll, or before it the cube action. Raises Illegal in a finished game.

        Named askers take turns, and one who already waits for three gets a Refusal.
        """
        async with self._askers.turn(asker) if asker else nullcontext():
            return await self._ask(Priority.HINT, advice.hint, match, count)

    async def review(self, record: Record, progress: Callable[[int, int], object] | None = None) -> Review:
        """Judge every decision and roll. `progress(done, total)` is a plain function, called after each event.

        Reviews take turns, an event at a time.
        """
        self._awaited += 1
        try:
            async with self._long_work:
                with self._room.working(self._usable(record.start.variant)[0]):
                    return await self._review(record, progress)
        finally:
            self._awaited -= 1

    async def roll_out(
        self, match: Match, trials: int = rollouts.USUAL_TRIALS, asker: str = ""
    ) -> AsyncGenerator[Rollout]:
        """Roll out a hint's plays or the cube action, by our own network. Close the generator to stop.

        It yields before any trial and after each round of them. Named askers take turns, each with one rollout at a
        time and within the limits in `rollouts`, past which they get a Refusal.
        """
        batch = Batch(Rollout(rollouts.require_trials(trials)))
        yield batch.rollout
        async with self._rollers.turn(asker) if asker else nullcontext():
            plan = await self._ask(Priority.HINT, rollouts.make_plan, match, trials)
            self._awaited += 1
            try:
                with self._room.working(Engine.OWN):
                    while not batch.rollout.finished:
                        batch = await self._play_round(match, plan, batch)
                        if asker and batch.seconds >= rollouts.MOST_SECONDS:
                            batch = batch._replace(rollout=batch.rollout._replace(finished=True))
                        yield batch.rollout
            finally:
                self._awaited -= 1

    async def _play_round(self, match: Match, plan: Plan, batch: Batch) -> Batch:
        """Send batches, one at a time so that rollouts take turns, until the figures change."""
        before = batch.rollout
        while batch.rollout == before:
            # The engine that this one would put out is likely to be wanted for another turn.
            began = time.monotonic()
            while time.monotonic() < min(began, turn := self._last_rival_turn()) + IN_PLAY_SECONDS:
                await asyncio.sleep(_GIVE_WAY_SECONDS)
            async with self._long_work:
                while batch.rollout == before and self._last_rival_turn() == turn:
                    job = Job(rollouts.play_batch, match, (plan, batch))
                    batch = await self._submit_to(Engine.OWN, Priority.ROLLOUT, match.variant, job)
        return batch

    def _last_rival_turn(self) -> float:
        """When bgsage was last asked for a turn, if it shares its room with our own engine."""
        return self._supervisors[Engine.OWN].last_turns.get(Engine.SAGE, -math.inf)

    async def review_when_idle(self, record: Record) -> Review:
        """Review a record behind all other work, the reviews that were asked for included."""
        return await self._review(record, None, gives_way=True)

    async def _review(
        self, record: Record, progress: Callable[[int, int], object] | None, *, gives_way: bool = False
    ) -> Review:
        variant = record.start.variant
        due_time = self._room.due_time(self._usable(variant)[0])
        if gives_way:
            await self._give_way(variant, due_time)
        await self._submit(Priority.REVIEW, variant, None)
        builder = ReviewBuilder(record, engine := self._usable(variant)[0])
        for index, event in enumerate(record.events):
            if gives_way:
                await self._give_way(variant, due_time)
            job = Job(examine, builder.match, (event,))
            builder.add(index, await self._submit_to(engine, Priority.REVIEW, variant, job))
            if progress:
                progress(index + 1, len(record.events))
        return builder.review()

    async def _give_way(self, variant: Variant, due_time: float) -> None:
        """Wait until nobody waits for long work, and no other engine would have to leave for this game's."""
        while True:
            engine = self._usable(variant)[0]
            is_free = self._supervisors[engine].held in (None, self._workers[engine])
            if not self._awaited and is_free and self._room.admit_unasked(engine, due_time):
                return
            await asyncio.sleep(_GIVE_WAY_SECONDS)

    async def _ask(
        self, priority: Priority, function: Callable[..., Result], match: Match, *arguments: object
    ) -> Result:
        """Call `function(judge, match, *arguments)` in a worker."""
        self._room.want(self._usable(match.variant)[0])
        return cast(Result, await self._submit(priority, match.variant, Job(function, match, arguments)))

    async def _submit(self, priority: Priority, variant: Variant, job: Job | None) -> object:
        """The job's result from the first engine that loads. With no job, this only loads it."""
        *preferred, last = self._usable(variant)
        for engine in preferred:
            try:
                return await self._submit_to(engine, priority, variant, job)
            except ComputerFailed:
                if variant not in self._workers[engine].unloadable:
                    raise
        return await self._submit_to(last, priority, variant, job)

    def _submit_to(self, engine: Engine, priority: Priority, variant: Variant, job: Job | None) -> asyncio.Future[Any]:
        return self._supervisors[engine].submit(priority, self._workers[engine], variant, job)

    def _load(self, engine: Engine, variant: Variant) -> asyncio.Future[Any]:
        return self._supervisors[engine].load(self._workers[engine], variant)

    def _engines(self, variant: Variant) -> list[Engine]:
        """The engines that this host may use for the variant."""
        return [engine for engine in engines_for(variant) if engine in self._workers]

    def _usable(self, variant: Variant) -> list[Engine]:
        """The engines for the variant that have not failed to load, or all if every one has."""
        engines = self._engines(variant)
        return [engine for engine in engines if not self._workers[engine].unloadable.get(variant)] or engines
