"""A match in the state that an ID or a printed position describes."""

from dataclasses import replace

from bot.engine import Game, Illegal, Match, Phase, Variant
from bot.engine.cube import HIGHEST
from bot.engine.errors import N_
from bot.engine.position_text import check_position

RACCOON = N_("That has a raccoon, which I do not play.")


def set_up(
    variant: Variant, game: Game, length: int, score: tuple[int, int], *, jacoby: bool = False, beavers: bool = False
) -> Match:
    """Raises Illegal for a state that no match can be in. A rule that does not apply at this score is dropped."""
    check_position(variant, game.position)
    if game.dice and not all(1 <= die <= 6 for die in game.dice):
        raise Illegal("A die shows 1 to 6.")
    if length and max(score) >= length:
        raise Illegal("That score has already ended a match to {length}.", length=length)
    match_point = variant.has_cube and length > 1 and length - 1 in score
    game = replace(game, crawford=game.crawford and match_point)
    if game.phase is Phase.DOUBLED and (game.dice or game.crawford or game.cube.owner == 1 - game.mover):
        raise Illegal("That position has a double on offer which the rules do not allow.")
    if game.phase is Phase.BEAVERED and (game.dice or length or game.cube.value == 1):
        raise Illegal("That position has a beaver on offer which the rules do not allow.")
    return Match(
        variant,
        length,
        game,
        score,
        crawford_played=match_point,
        unlimited_cube=game.cube.value > HIGHEST,
        jacoby=jacoby and not length,
        beavers=(beavers or game.phase is Phase.BEAVERED) and not length,
    )
