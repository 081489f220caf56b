"""The small pieces of a state."""

import re
from collections import deque
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from bot.engine import Dice, Match, PlayTree, Position, Step, Variant
from bot.engine.plays import Stage
from bot.engine.variant import Contact
from bot.i18n.direction import directed, runs_right_to_left
from bot.i18n.language import Language
from bot.i18n.text import Style, Text, user_text
from bot.messaging.appearance import Appearance
from renderer.artwork import artwork

from .feats import feat_of
from .outcome import after_result, outcome_line
from .phrases import seat_names
from .scenes import ShownGame, cube_of

Json = dict[str, Any]

_NOTATION = re.compile(r"[^\s:.,]*\d[^\s]*(?: \S*\d\S*)*")

MOST_BRANCHES = 500
"""Nearly every roll fits. A scattered double can have ten thousand, and is sent in parts as it is played."""

_END = 1
"""Every stage with no dice left is this one, which has no branches."""


@dataclass(frozen=True)
class Viewer:
    """A shown game, and its viewer's seats: none for a watcher, and both where two share a device."""

    shown_game: ShownGame
    seats: tuple[int, ...]

    @property
    def t(self) -> Language:
        return self.shown_game.t

    @cached_property
    def names(self) -> tuple[Text, Text]:
        first, second = seat_names(self.shown_game.stored, self.t)
        return (user_text(first),), (user_text(second),)

    def is_alone_in(self, seat: int | None) -> bool:
        """Whether this seat may be called "you"."""
        return self.seats == (seat,)


def words(text: Text) -> list[object]:
    """Return a text for a page. Names and notation are marked, so that each keeps its own direction."""
    if not all(span.text.isascii() for span in text) and runs_right_to_left(text):
        text = directed(text)
    return [
        (run, "name") if style is Style.NAME else (run, "notation") if _NOTATION.fullmatch(run) else run
        for run, style, _, _ in text
    ]


def sides(position: Position, mover: int) -> list[Json]:
    own = {"counts": position.mover, "captives": [*position.mover_pins]}
    other = {"counts": position.opponent, "captives": [*position.opponent_pins]}
    return [other, own] if mover else [own, other]


def capture(variant: Variant) -> str:
    return "pin" if variant.contact is Contact.PIN else "hit"


def steps(variant: Variant, made: Iterable[Step]) -> list[object]:
    return [(*step[:3], capture(variant) if step.captures else "") for step in made]


def dice(variant: Variant, seat: int, roll: Dice | None) -> list[Json]:
    return [{"seat": seat, "value": value} for value in variant.dice_to_play(roll)] if roll else []


def cube(match: Match) -> Json | None:
    shown = cube_of(match)
    return {"value": shown.value, "owner": shown.owner, "offeredTo": shown.offered_to} if shown else None


def score(match: Match) -> tuple[int, int] | None:
    return match.shown_score if match.length or match.money else None


def result(viewer: Viewer, shown_game: ShownGame) -> Json | None:
    """Return how a shown game ended, and with it perhaps the match."""
    t, match, names = viewer.t, shown_game.snapshot.match, viewer.names
    if not match.game.result:
        return None
    shown_score = None if shown_game.stored.lesson else score(match)
    whole = match.is_over and match.length and shown_score
    winner = match.winner if match.is_over else match.game.result.winner
    if match.is_over and match.money:
        headline = t.text("The session is over")
    elif winner is None:
        headline = t.text("A draw")
    elif viewer.is_alone_in(winner):
        headline = t.text("You win the match!") if whole else t.text("You win!")
    elif whole:
        headline = t.text("{name} wins the match", name=names[winner])
    else:
        headline = t.text("{name} wins", name=names[winner])
    lines = [outcome_line(match, match.game.result, names, t), *after_result(shown_game, names)]
    told: Json = {"winner": winner, "headline": words(headline), "lines": [*map(words, lines)], "score": shown_score}
    # A session's last card is about the session.
    if not (match.is_over and match.money) and (feat := feat_of(match, is_lesson=bool(shown_game.stored.lesson))):
        told["feat"] = {"stars": feat.stars, "cup": feat.cup, "name": feat.name and t(feat.name)}
    return told


def lookahead(tree: PlayTree, made: Sequence[Step]) -> tuple[list[object], bool]:
    """The stages, each as its branches, and whether that is the whole tree.

    The way back to the start is always there, and so is all that one gesture can do from here.
    """
    captures = ("", capture(tree.variant))
    numbers = {tree.root: 0}
    found = {tree.root: tree.legal_branches(tree.root)}
    size = len(found[tree.root])

    def include(stage: Stage) -> list[tuple[Step, Stage]]:
        nonlocal size
        if stage[1] and stage not in numbers:
            numbers[stage] = len(numbers) + 1
            found[stage] = tree.legal_branches(stage)
            size += len(found[stage])
        return found.get(stage, [])

    def go_on_with_one_checker(step: Step, stage: Stage) -> None:
        for onward, following in include(stage):
            if onward.source == step.target:
                go_on_with_one_checker(onward, following)

    way = [tree.stage_after(made[:count]) or tree.root for count in range(len(made), -1, -1)]
    for stage in way:
        include(stage)
    for branch in found.get(way[0], ()):
        go_on_with_one_checker(*branch)
    queue, queued = deque(way), set(way)
    while queue and size < MOST_BRANCHES:
        for _, following in include(queue.popleft()):
            if following[1] and following not in queued:
                queued.add(following)
                queue.append(following)

    start, *later = (
        [
            [source, target, die, captures[hit], numbers.get(to) if to[1] else _END]
            for (source, target, die, hit), to in branches
        ]
        for branches in found.values()
    )
    return [start, [], *later], not queue


def artwork_view(variant: Variant, appearance: Appearance) -> Json:
    """Return the artwork with which a page draws this variant's board."""
    return artwork(appearance.theme, variant.same_way, variant.contact is Contact.HIT, appearance.home_left)
