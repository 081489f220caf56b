"""The small pieces of a state."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from bot.engine import Dice, Match, Phase, Position, Step, Variant
from bot.engine.variant import Contact
from bot.i18n.direction import directed, runs_right_to_left
from bot.i18n.language import Language
from bot.i18n.text import Style, Text, user_text

from ..caption import aftermath, outcome_line
from ..phrases import seat_names
from ..viewing import Viewing

Json = dict[str, Any]

_NOTATION = re.compile(r"[^\s:.,]*\d[^\s]*(?: \S*\d\S*)*")


@dataclass(frozen=True)
class Onlooker:
    """A viewing, and the seats that its viewer plays: none for a watcher, and both where two share a device."""

    viewing: Viewing
    seats: tuple[int, ...]

    @property
    def t(self) -> Language:
        return self.viewing.t

    @cached_property
    def names(self) -> tuple[Text, Text]:
        first, second = seat_names(self.viewing.stored, self.t)
        return (user_text(first),), (user_text(second),)

    def is_alone_in(self, seat: int | None) -> bool:
        """Whether this seat may be called "you"."""
        return self.seats == (seat,)


def words(text: Text) -> list[object]:
    """Names and notation are marked, so that each keeps its own direction in any sentence."""
    return [
        (run, "name") if style is Style.NAME else (run, "notation") if _NOTATION.fullmatch(run) else run
        for run, style, *_ in (directed(text) if runs_right_to_left(text) else text)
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
    game = match.game
    if not match.cube_in_play:
        return None
    offered = game.phase in (Phase.DOUBLED, Phase.BEAVERED)
    return {
        "value": game.cube.value << offered,
        "owner": game.cube.owner,
        "offeredTo": game.to_act if offered else None,
    }


def score(match: Match) -> tuple[int, int] | None:
    return match.shown_score if match.length or match.money else None


def result(onlooker: Onlooker, viewing: Viewing) -> Json | None:
    """How the game of a viewing ended, and with it perhaps the match."""
    t, match, names = onlooker.t, viewing.snapshot.match, onlooker.names
    if not match.game.result:
        return None
    shown_score = None if viewing.stored.lesson else score(match)
    whole = match.is_over and match.length and shown_score
    winner = match.winner if match.is_over else match.game.result.winner
    if match.is_over and match.money:
        headline = t.text("The session is over")
    elif winner is None:
        headline = t.text("A draw")
    elif onlooker.is_alone_in(winner):
        headline = t.text("You win the match!") if whole else t.text("You win!")
    elif whole:
        headline = t.text("{name} wins the match", name=names[winner])
    else:
        headline = t.text("{name} wins", name=names[winner])
    lines = [outcome_line(match, match.game.result, names, t), *aftermath(viewing, names)]
    return {"winner": winner, "headline": words(headline), "lines": [*map(words, lines)], "score": shown_score}
