"""/fair."""

from collections import Counter

from bot.core.store import Store
from bot.engine import Event, Refusal, Rolled
from bot.engine.errors import N_
from bot.features.lobby.actions import challenges
from bot.features.match.actions import queries
from bot.features.match.model.fair_dice import Proof, commitment, rolls_in
from bot.features.match.model.stored import StoredMatch
from bot.features.match.screens.phrases import seat_names
from bot.i18n.language import Language
from bot.i18n.text import Text, bold, code, joined, lines
from bot.messaging.context import Context, text_option
from bot.messaging.platform import Command
from bot.messaging.registry import Option, command
from bot.messaging.screen import File, Screen

_FACES = "⚀⚁⚂⚃⚄⚅"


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


def dice_screen(
    current: StoredMatch | None, finished: StoredMatch | None, events: tuple[Event, ...], me: str, t: Language
) -> Screen:
    """The dice commitment of a player's current match, and the proof of their last finished one from its `events`."""
    parts: list[Text | str] = []
    if current:
        parts += [
            lines(bold(t("Your open challenge") if current.is_waiting else t("Your present match"))),
            t.text("Dice commitment: {hash}", hash=code(commitment(current.dice.seed))),
            t("Its seed stays secret until the match is over."),
            "",
        ]
    file = None
    if finished:
        proof = Proof(commitment(finished.dice.seed), finished.dice.seed, finished.dice.seat_words, rolls_in(events))
        file = File(f"nardbot-{finished.id}-dice.json", proof.dumps().encode())
        parts += [
            lines(bold(t("Your last finished match"))),
            t.text("Dice commitment: {hash}", hash=code(proof.commitment)),
            t.text("Seed: {seed}", seed=code(proof.seed)),
            *_dice_counts(events, finished.seat_of(me), t),
            t.text(
                "Anyone who installs nardbot, this bot's program, can recompute every roll from the file with "
                "{command}.",
                command=code("nardbot verify FILE"),
            ),
            "",
        ]
    parts.append(t("This shows that no roll was chosen later. The host, who holds the seed, could still foresee them."))
    return Screen(lines(*parts), file=file, private=True)


def _dice_counts(events: tuple[Event, ...], seat: int, t: Language) -> list[Text]:
    """How often a seat rolled each face, and a double. Opening throws are shared and never doubles, so are left out."""
    rolls = [event.dice for event in events if isinstance(event, Rolled) and event.seat == seat]
    faces = Counter(die for dice in rolls for die in dice)
    counts = joined(*(f"{face} {faces[value]}" for value, face in enumerate(_FACES, 1)), by="  ")
    doubles = sum(first == second for first, second in rolls)
    return [
        t.text("Your dice: {counts} (expected: {expected} each)", counts=counts, expected=f"{len(rolls) / 3:.1f}"),
        t.text("Your doubles: {count} (expected: {expected})", count=doubles, expected=f"{len(rolls) / 6:.1f}"),
    ]
