"""The screens of the lobby: the menu, a waiting match, the dice proof and the list of blocks."""

from collections import Counter
from datetime import UTC, datetime

from bot.core.people import platform_of
from bot.engine import Event, Rolled
from bot.features.match.model.fair_dice import Proof, commitment, rolls_in
from bot.features.match.model.stored import StoredMatch
from bot.i18n.language import Language
from bot.i18n.text import Text, bold, code, joined, lines, user_text
from bot.messaging.registry import ButtonType
from bot.messaging.screen import Button, File, Screen, Tone, in_rows

from .actions import blocks

BLOCK = ButtonType("block", "n", owned=True)
UNBLOCK = ButtonType("unblock", "n", owned=True)
BLOCKS_PAGE = ButtonType("blocks", "n", owned=True)
OPPONENTS_PAGE = ButtonType("block-whom", "n", owned=True)

_PAGE = 6
_SUGGESTED = 2

_FACES = "⚀⚁⚂⚃⚄⚅"


def _block_buttons(opponents: list[StoredMatch], me: str, t: Language) -> list[Button]:
    """A Block button for each opponent. Those who share a name are told apart by platform and last match."""
    namesakes = Counter(blocks.other_in(stored, me)[1] for stored in opponents)
    buttons = []
    for stored in opponents:
        other, name = blocks.other_in(stored, me)
        label = t("Block {name}", name=name)
        if namesakes[name] > 1:
            met = datetime.fromtimestamp(stored.created_at, UTC)
            label += f" · {platform_of(other or '').title()} · {met:%m-%d %H:%M}"
        buttons.append(Button(label, BLOCK(me, stored.id), Tone.GRAVE))
    return buttons


def opponents_screen(opponents: list[StoredMatch], page: int, me: str, t: Language) -> Screen:
    """A page of recent opponents to block."""
    pages = in_rows(_block_buttons(opponents, me, t), _PAGE) or ((),)
    page %= len(pages)
    turn = Button(f"↻ {page + 1} / {len(pages)}", OPPONENTS_PAGE(me, page + 1))
    last_row = (Button(t("Back"), BLOCKS_PAGE(me, 0)), *[turn] * (len(pages) > 1))
    return Screen(t.text("Block whom? The latest come first."), (*in_rows(pages[page], 2), last_row), private=True)


def _blocked_name(block: blocks.Block, t: Language) -> str:
    """The name of a blocked player, or what stands in for it."""
    if block.unnamed_since is None:
        return block.name or t("A former player")
    return t("Someone, since {date}", date=f"{datetime.fromtimestamp(block.unnamed_since, UTC):%Y-%m-%d}")


def blocks_screen(blocked: list[blocks.Block], opponents: list[StoredMatch], page: int, me: str, t: Language) -> Screen:
    """A page of a player's blocks, with their latest opponents to block."""
    pages = in_rows(blocked, _PAGE) or ((),)
    page %= len(pages)
    listed = {each.id: _blocked_name(each, t) for each in pages[page]}
    rows = in_rows([Button(t("Unblock {name}", name=name), UNBLOCK(me, key)) for key, name in listed.items()], 2)
    if recent := _block_buttons(opponents, me, t):
        more = Button(t("More opponents"), OPPONENTS_PAGE(me, 0))
        rows += ((*recent[:_SUGGESTED], *[more] * (len(recent) > _SUGGESTED)),)
    if len(pages) > 1:
        rows += ((Button(f"↻ {page + 1} / {len(pages)}", BLOCKS_PAGE(me, page + 1)),),)
    text = lines(
        bold(t("Blocked players")),
        *(map(user_text, listed.values()) if listed else [t("You have blocked nobody.")]),
        "",
        *([t("I keep no name of someone who has not played.")] * any(each.unnamed_since for each in pages[page])),
        t("A blocked player cannot challenge you, accept your challenges, meet you in the queue or send you phrases."),
    )
    return Screen(text, rows, private=True)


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
