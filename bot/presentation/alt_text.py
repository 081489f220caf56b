"""A board in words, for screen readers."""

from bot.engine import BAR, OFF, Variant
from bot.engine.position import occupied
from bot.i18n.language import Language
from renderer import Scene

from .phrases import colour

_LONGEST = 1024


def describe(scene: Scene, variant: Variant, t: Language) -> str:
    """Every checker, in the numbers printed on the picture, then the dice and the cube."""
    told = [t("{game} board, numbered for {colour}.", game=t(variant.title), colour=colour(scene.numbering, t))]
    for seat, side in enumerate(scene.sides):
        stacks = []
        for point in occupied(side.counts):
            count, printed = side.counts[point], point if seat == scene.numbering else variant.facing[point]
            if point == BAR:
                stacks.append(t("{count} on the bar", count=count))
            elif point in side.captives:
                stacks.append(t("1 pinned on {point}", point=printed))
            else:
                stacks.append(t("{count} on {point}", count=count, point=printed))
        if side.counts[OFF]:
            stacks.append(t("{count} off", count=side.counts[OFF]))
        told.append(f"{colour(seat, t)}: {t.comma.join(stacks)}.")
    if unplayed := [str(die.value) for die in scene.dice if not die.used]:
        told.append(t("{colour} to play {dice}.", colour=colour(scene.dice[0].seat, t), dice="-".join(unplayed)))
    if scene.cube and scene.cube.value > 1:
        told.append(t("The cube shows {value}.", value=scene.cube.value))
    return " ".join(told)[:_LONGEST]
