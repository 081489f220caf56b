"""A backgammon match in the state that an ID describes."""

from bot.engine import BACKGAMMON, Cube, Dice, Game, Illegal, Match, Phase, Position
from bot.engine.cube import HIGHEST
from bot.engine.position_text import check_position


def set_up(
    position: Position,
    *,
    mover: int,
    dice: Dice | None,
    doubled: bool,
    cube: Cube,
    length: int,
    score: tuple[int, int],
    crawford: bool,
) -> Match:
    """Raises Illegal for a state that no match can be in."""
    check_position(BACKGAMMON, position)
    if dice and not all(1 <= die <= 6 for die in dice):
        raise Illegal("A die shows 1 to 6.")
    if length and max(score) >= length:
        raise Illegal("That score has already ended a match to {length}.", length=length)
    match_point = length > 1 and length - 1 in score
    crawford = crawford and match_point
    if doubled and (dice or crawford or cube.owner == 1 - mover):
        raise Illegal("That position has a double on offer which the rules do not allow.")
    phase = Phase.DOUBLED if doubled else Phase.MOVE if dice else Phase.ROLL
    game = Game(position, mover, phase, dice, cube=cube, crawford=crawford)
    return Match(BACKGAMMON, length, game, score, crawford_played=match_point, unlimited_cube=cube.value > HIGHEST)
