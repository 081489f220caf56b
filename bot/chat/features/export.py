"""/export, and the animated replay."""

from bot.engine import Refusal
from bot.engine.errors import N_
from bot.formats import write_match
from bot.play import limits
from bot.play.matches import finding
from bot.play.store import Store
from bot.presentation.film import film
from bot.presentation.phrases import seat_names
from bot.presentation.plates import plate_names
from bot.presentation.screen import Button, File, Screen
from bot.runtime.jobs import ChildJobs

from ..exchange import Exchange
from ..ports import Command
from ..registry import button, command
from ..tokens import Verb

ANIMATE = Verb("animate", "n", owned=True)


@command("export", N_("My last match as a file"), order=120)
async def export(exchange: Exchange, command: Command, *, store: Store, jobs: ChildJobs) -> None:
    t, me, stored = exchange.t, exchange.actor.id, await finding.require_finished(store, exchange.actor)
    async with limits.errand(store, me):
        suffix, text = await jobs.run(me, write_match, await finding.record_of(store, stored, seat_names(stored, t)))
    animate = Button(t("Replay the last game"), ANIMATE(me, stored.id))
    file = File(f"nardbot-{stored.id}{suffix}", text.encode())
    await exchange.post(Screen(t.text("Your last finished match."), ((animate,),), file=file))


@button(ANIMATE)
async def animate(exchange: Exchange, match_id: int, *, store: Store, jobs: ChildJobs) -> None:
    t, me, stored = exchange.t, exchange.actor.id, await store.load(match_id)
    seat = stored.seat_of(me)
    if not (stored.has_ended and stored.has_begun):
        raise Refusal("Finish this match first.")
    await exchange.confirm(t.text("Drawing the replay…"))
    record = await finding.record_of(store, stored, await plate_names(store, stored, t))
    async with limits.errand(store, me):
        gif = await jobs.run(me, film, record, await exchange.look(store), seat)
    await exchange.post(Screen(t.text("The last game, move by move."), file=File(f"nardbot-{stored.id}.gif", gif)))
