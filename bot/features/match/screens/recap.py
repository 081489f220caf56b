"""The latest rolls, plays and cube actions of a game, in words."""

from collections.abc import Sequence
from functools import lru_cache

from bot.engine import (
    Beavered,
    Declined,
    Dice,
    Doubled,
    Opened,
    Played,
    Position,
    Step,
    Took,
    Variant,
    format_play,
)
from bot.engine.explain import why_forced
from bot.engine.plays import PlayTree
from bot.features.match.model.snapshot import Happening, Snapshot
from bot.i18n.language import Language
from bot.i18n.text import Text, joined

from .rolls import roll_text


def recap_lines(snapshot: Snapshot, names: tuple[Text, Text], t: Language, leave_out: int = 0) -> list[Text]:
    """A line for each happening but a tied opening throw. The first `leave_out` are only counted."""
    skipped = snapshot.skipped + sum(isinstance(happening.event, Played) for happening in snapshot.recap[:leave_out])
    said: list[Text] = []
    if skipped:
        said.append(joined(t.plural("{n} earlier turn is not shown.", "{n} earlier turns are not shown.", skipped)))
    explained: set[str | None] = {None}
    for happening in snapshot.recap[leave_out:]:
        if isinstance(happening.event, Opened) and len(set(happening.event.dice)) == 1:
            continue
        line = happening_line(happening, names, t)
        if happening.forced_from and happening.dice:
            rule = forced_rule(snapshot.match.variant, happening.forced_from, happening.dice)
            line = joined(line, t(rule) if rule and rule not in explained else None)
            explained.add(rule)
        if line:
            said.append(line)
    return said


def arrowed(steps: Sequence[Step]) -> str:
    """Each checker's way, written as on the buttons: `24→18 17→15`."""
    return format_play(steps).replace("/", "→")


def happening_line(happening: Happening, names: tuple[Text, Text], t: Language) -> Text:
    """Tell what happened. A play is in its player's own numbers, as they would say it."""
    match happening.event:
        case Opened((first, second)) if first == second:
            return t.text("Both threw {die}, and throw again.", die=first)
        case Opened((first, second)):
            template_values = {"first": first, "second": second, "name": names[second > first]}
            return t.text("Opening throw: ⚪ {first}, ⚫ {second}. {name} starts.", **template_values)
        case Played(seat, steps) if happening.dice:
            values = {"name": names[seat], "dice": roll_text(happening.dice, t)}
            play = t.play(format_play(steps))
            if not steps:
                return t.text("{name} rolled {dice} and cannot move.", **values)
            if happening.forced_from:
                return t.text("{name} rolled {dice}: {play}, the only legal play.", play=play, **values)
            return t.text("{name} rolled {dice}: {play}", play=play, **values)
        case Doubled(seat):
            return t.text("{name} doubles.", name=names[seat])
        case Beavered(seat):
            return t.text("{name} beavers.", name=names[seat])
        case Took(seat):
            return t.text("{name} takes.", name=names[seat])
        case Declined(seat):
            return t.text("{name} turns the resignation down.", name=names[seat])
    return ()


@lru_cache(maxsize=256)
def forced_rule(variant: Variant, position: Position, dice: Dice) -> str | None:
    """Return the catalogue key of the rule that forced a play. It is cached, since each board of the match asks."""
    return why_forced(PlayTree(variant, position, dice))
