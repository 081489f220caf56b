"""Replaying a recorded match by its buttons, on any platform."""

from dataclasses import replace

from bot.engine import Doubled, Opened, Passed, Played, Resigned, Rolled, Took, apply
from bot.engine.plays import can_move
from bot.features.match.screens.buttons import play_label
from bot.features.match.screens.phrases import step_label


def dice_script(record):
    """Every roll that the bot will ask for, by its index, with filler where a game ended before a roll."""
    script = []
    for before, event, _ in record.walk():
        if isinstance(event, Opened | Rolled):
            script.append(event.dice)
        elif isinstance(event, Resigned) and before.game.dice is None and not _asks_before_roll(before):
            script.append(_harmless(before))
    return script


def _asks_before_roll(match):
    """Here, rather than on the server where the match was played."""
    return replace(match, unlimited_cube=False).may_double and can_move(match.variant, match.game.position)


def _harmless(match):
    """A roll that leaves a choice, so that the bot does not play on by itself."""
    rolls = [(high, low) for high in range(1, 7) for low in range(1, high + 1)]
    return max(rolls, key=lambda dice: len(apply(match, Rolled(match.game.mover, dice)).tree.plays))


def taps(record):
    """What the players press, as (seat, label) pairs. A label that begins with a slash is a command."""
    for before, event, _ in record.walk():
        match event:
            case Rolled(seat) if _asks_before_roll(before):
                yield seat, "Roll"
            case Doubled(seat):
                yield seat, "Double"
            case Took(seat):
                yield seat, "Take"
            case Passed(seat):
                yield seat, "Pass"
            case Played(seat, steps) if len(before.tree.plays) > 6:
                yield from ((seat, step_label(step)) for step in steps)
                yield seat, "Done"
            case Played(seat, steps) if len(before.tree.plays) > 1:
                result = before.tree.stage_after(steps)[0]
                [play] = [play for play in before.tree.plays if play.result == result]
                yield seat, play_label(before, play.steps)
                yield seat, "Done"
            case Resigned(seat, value):
                points = value * before.game.cube.value
                yield seat, "/resign"
                yield seat, f"esign: {points} point"
                if value != before.resignations(seat)[-1]:
                    yield 1 - seat, "Accept resignation"
