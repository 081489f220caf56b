"""/fair."""

from collections import Counter

from bot.engine import Dice, Event, Refusal, Rolled
from bot.play import challenges, places
from bot.play.fair_dice import Proof, commitment, rolls_in
from bot.play.table import Table
from storage import matches

from ..ask import Ask
from ..language import Language
from ..ports import Command
from ..screen import File, Screen, Text
from ..screens.phrases import bold, code, joined, lines, seat_names
from ..words import text_option

_FACES = "⚀⚁⚂⚃⚄⚅"


async def fair(ask: Ask, command: Command) -> None:
    t = ask.t
    if word := text_option(command, "word"):
        table = await challenges.add_word(ask.club, ask.actor, word)
        await ask.note(t.text("Your word is mixed into the dice."))
        return await ask.show(table)

    current = (await places.tables_here(ask.club, ask.actor.id, ask.chat))[:1]
    finished = await matches.last_finished(ask.club.db.reader, ask.actor.id, ask.chat.community_key or None)
    if not (current or finished):
        raise Refusal("Each match's dice are fixed by a secret seed, which I show here once it is over. Try /play.")
    told: list[Text | str] = []
    for table in current:
        told += [
            lines(bold(t("Your present match"))),
            t.text("Dice commitment: {hash}", hash=code(commitment(table.row.seed))),
            t("Its seed stays secret until the match is over."),
            "",
        ]
    file = None
    if finished:
        table = Table.read(finished)
        events = (await ask.club.record(table, seat_names(table, t))).events
        proof = Proof(commitment(finished.seed), finished.seed, table.words, rolls_in(events))
        file = File(f"nardbot-{table.id}-dice.json", proof.dumps().encode())
        told += [
            lines(bold(t("Your last finished match"))),
            t.text("Dice commitment: {hash}", hash=code(proof.commitment)),
            t.text("Seed: {seed}", seed=code(proof.seed)),
            *_counts(_own_rolls(events, table.seat_of(ask.actor.id)), t),
            t.text("{command} recomputes every roll from the file.", command=code("nardbot verify")),
            "",
        ]
    told.append(t("This shows that no roll was chosen later. The host, who holds the seed, could still foresee them."))
    return await ask.post(Screen(lines(*told), file=file, private=True))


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
