"""/fair."""

from bot.core.store import Store
from bot.engine import Refusal
from bot.engine.errors import N_
from bot.features.lobby.actions import challenges
from bot.features.lobby.screens import dice_screen
from bot.features.match.actions import queries
from bot.features.match.screens.phrases import seat_names
from bot.messaging.context import Context, text_option
from bot.messaging.platform import Command
from bot.messaging.registry import Option, command


@command("fair", N_("Check the dice"), Option("word", N_("A word of yours to mix into the dice")), order=130)
async def fair(ctx: Context, command: Command, *, store: Store) -> None:
    t = ctx.t
    if word := text_option(command, "word"):
        await challenges.add_word(store, ctx.actor, word)
        await ctx.note(t.text("Your word is mixed into the dice."))
        return await ctx.confirm()

    current = next(iter(await queries.open_here(store, ctx.actor.id, ctx.chat)), None)
    finished = await queries.last_finished(store, ctx.actor)
    if not (current or finished):
        raise Refusal("Each match's dice are fixed by a secret seed, which I show here once it is over. Try /play.")
    events = (await queries.record_of(store, finished, seat_names(finished, t))).events if finished else ()
    return await ctx.post(dice_screen(current, finished, events, ctx.actor.id, t))
