"""/fair."""

from collections import Counter

from bot.core.store import Store
from bot.engine import Dice, Event, Refusal, Rolled
from bot.engine.errors import N_
from bot.features.lobby.actions import challenges
from bot.features.match.actions import queries
from bot.features.match.model.fair_dice import Proof, commitment, rolls_in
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

    current = (await queries.open_here(store, ctx.actor.id, ctx.chat))[:1]
    finished = await queries.last_finished(store, ctx.actor)
    if not (current or finished):
        raise Refusal("Each match's dice are fixed by a secret seed, which I show here once it is over. Try /play.")
    told: list[Text | str] = []
    for stored in current:
        told += [
            lines(bold(t("Your open challenge") if stored.is_waiting else t("Your present match"))),
            t.text("Dice commitment: {hash}", hash=code(commitment(stored.dice.seed))),
            t("Its seed stays secret until the match is over."),
            "",
        ]
    file = None
    if finished:
        events = (await queries.record_of(store, finished, seat_names(finished, t))).events
        proof = Proof(commitment(finished.dice.seed), finished.dice.seed, finished.dice.seat_words, rolls_in(events))
        file = File(f"nardbot-{finished.id}-dice.json", proof.dumps().encode())
        told += [
            lines(bold(t("Your last finished match"))),
            t.text("Dice commitment: {hash}", hash=code(proof.commitment)),
            t.text("Seed: {seed}", seed=code(proof.seed)),
            *_counts(_own_rolls(events, finished.seat_of(ctx.actor.id)), t),
            t.text(
                "Anyone who installs nardbot, this bot's program, can recompute every roll from the file with "
                "{command}.",
                command=code("nardbot verify FILE"),
            ),
            "",
        ]
    told.append(t("This shows that no roll was chosen later. The host, who holds the seed, could still foresee them."))
    return await ctx.post(Screen(lines(*told), file=file, private=True))


def _own_rolls(events: tuple[Event, ...], seat: int) -> list[Dice]:
    """An opening throw is left out: it is shared, and can never be a double."""
    return [event.dice for event in events if isinstance(event, Rolled) and event.seat == seat]


def _counts(rolls: list[Dice], t: Language) -> list[Text]:
    faces = Counter(die for dice in rolls for die in dice)
    counts = joined(*(f"{face} {faces[value]}" for value, face in enumerate(_FACES, 1)), by="  ")
    doubles = sum(first == second for first, second in rolls)
    return [
        t.text("Your dice: {counts} (expected: {expected} each)", counts=counts, expected=f"{len(rolls) / 3:.1f}"),
        t.text("Your doubles: {count} (expected: {expected})", count=doubles, expected=f"{len(rolls) / 6:.1f}"),
    ]
