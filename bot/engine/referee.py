"""Applies events and provisional steps to a match, and refuses those that the rules forbid.

A history that replays is therefore a legal one, apart from any Misplayed and Awarded in it.
"""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace

from .errors import Illegal
from .events import (
    Awarded,
    Beavered,
    Conceded,
    Declined,
    Doubled,
    Ended,
    Event,
    Misplayed,
    Offered,
    Opened,
    Passed,
    Played,
    Resigned,
    Rolled,
    Took,
)
from .explain import why_incomplete, why_not
from .match import SINGLE_GAME, Ending, Game, Match, Phase, Result
from .plays import Stage, Step, drop_tree
from .position import CHECKERS, OFF, Position
from .variant import check_position


def apply(match: Match, event: Event) -> Match:
    """The state after this event. Raises Illegal, with the reason, if the rules do not allow it now."""
    if match.is_over:
        raise Illegal("This match is over.")
    if isinstance(event, Opened | Rolled) and not all(1 <= die <= 6 for die in event.dice):
        raise Illegal("A die shows 1 to 6.")
    if isinstance(event, Opened):
        return _open(match, event)
    game, seat = match.game, event.seat
    if game.phase is Phase.OVER and isinstance(event, Conceded) and match.money:
        return _end_session(match)
    if game.phase is Phase.OVER and not isinstance(event, Ended):
        raise Illegal("This game is over.")
    match event:
        case Rolled():
            require_turn(match, seat, Phase.ROLL)
            return with_game(match, phase=Phase.MOVE, dice=event.dice)
        case Played():
            return _play(match, event)
        case Doubled():
            require_turn(match, seat, Phase.ROLL)
            if reason := match.why_no_double(seat):
                raise Illegal(reason)
            return with_game(match, phase=Phase.DOUBLED, offer=None)
        case Beavered():
            require_turn(match, seat, Phase.DOUBLED)
            if reason := match.why_no_beaver():
                raise Illegal(reason)
            return with_game(match, phase=Phase.BEAVERED, cube=game.cube.taken_by(seat), offer=None)
        case Took():
            require_turn(match, seat, Phase.DOUBLED)
            # Even after a beaver, the cube goes to the player who was doubled first.
            return with_game(match, phase=Phase.ROLL, cube=game.cube.taken_by(1 - game.mover), offer=None)
        case Passed():
            require_turn(match, seat, Phase.DOUBLED)
            return _end(match, 1 - seat, 1, Ending.PASSED)
        case Offered():
            _require_possible(match, seat, event.value)
            if seat in game.offered:
                raise Illegal("You may offer to resign once a turn.")
            if game.offer:
                raise Illegal("Answer your opponent's offer first.")
            return with_game(match, offer=event, offered=game.offered | {seat})
        case Declined():
            if not game.offer or game.offer.seat == seat:
                raise Illegal("There is no offer for you to answer.")
            return with_game(match, offer=None)
        case Resigned():
            _require_possible(match, seat, event.value)
            return _end(match, 1 - seat, event.value, Ending.RESIGNED)
        case Conceded():
            ending = Ending.TIMED_OUT if event.timed_out else Ending.CONCEDED
            match = _end(match, 1 - seat, match.resignations(seat)[-1], ending)
            return _end_session(match) if match.money else replace(match, winner=1 - seat)
        case Ended():
            return _end_session(match)
        case Misplayed():
            require_turn(match, seat, Phase.MOVE)
            check_position(match.variant, event.result)
            return _next_turn(match, event.result)
        case Awarded(points=0):
            return _end(match, None, 0, Ending.DRAWN)
        case Awarded():
            return _end(match, seat, max(event.points // game.cube.value, 1), Ending.RESIGNED, event.points)


def require_turn(match: Match, seat: int, phase: Phase) -> None:
    """Raise Illegal unless the game is in this phase and waiting for this seat. A beaver counts as a double."""
    game = match.game
    if game.phase is Phase.OVER:
        raise Illegal("This game is over.")
    if game.phase is Phase.OPENING:
        raise Illegal("The game begins with the opening throw.")
    if seat != game.to_act:
        raise Illegal("It is not your turn.")
    if game.phase is phase or (game.phase is Phase.BEAVERED and phase is Phase.DOUBLED):
        return
    if game.phase in (Phase.DOUBLED, Phase.BEAVERED):
        raise Illegal("Take or pass the double first.")
    if phase is Phase.DOUBLED:
        raise Illegal("There is no double to answer.")
    raise Illegal("Roll the dice first.") if game.phase is Phase.ROLL else Illegal("The dice are already rolled.")


def with_game(match: Match, **changes: object) -> Match:
    """The match with these fields of its game changed."""
    return replace(match, game=replace(match.game, **changes))  # type: ignore[arg-type]


def with_seats_swapped(match: Match) -> Match:
    """A set position, with each player in the other's seat."""
    game, owner = match.game, match.game.cube.owner
    cube = game.cube._replace(owner=None if owner is None else 1 - owner)
    return replace(match, game=replace(game, mover=1 - game.mover, cube=cube), score=match.score[::-1])


def _require_possible(match: Match, seat: int, value: int) -> None:
    if value not in match.resignations(seat) and not (match.unlimited_cube and value in match.variant.scoring.names):
        raise Illegal("This game cannot be resigned for {value}.", value=value)


def _open(match: Match, throw: Opened) -> Match:
    """Apply an opening throw, which after a finished game begins the next."""
    if match.game.phase is Phase.OVER:
        crawford = match.variant.has_cube and not match.crawford_played and match.length - 1 in match.score
        match = replace(
            match,
            game=Game(match.variant.start, crawford=crawford),
            number=match.number + 1,
            crawford_played=match.crawford_played or crawford,
        )
    elif match.game.phase is not Phase.OPENING:
        raise Illegal("The game has already begun.")
    first, second = throw.dice
    if first == second:
        return match
    match = with_game(replace(match, turn=match.turn + 1), mover=int(second > first), phase=Phase.ROLL)
    if match.variant.plays_opening_dice:
        return with_game(match, phase=Phase.MOVE, dice=(max(throw.dice), min(throw.dice)))
    return match


def _play(match: Match, play: Played) -> Match:
    require_turn(match, play.seat, Phase.MOVE)
    tree = match.tree
    stage = tree.root
    for made, step in enumerate(play.steps, 1):
        following = tree.stage_after(play.steps[:made])
        if following is None:
            raise why_not(tree, stage, step.source, step.target)
        stage = following
    if not tree.is_complete(stage):
        raise why_incomplete(tree, stage)
    return _next_turn(match, stage[0])


def _next_turn(match: Match, result: Position) -> Match:
    """Hand the turn over at the position that a play left, or end the game there."""
    position, game = result.flipped(), match.game
    game = Game(position, 1 - game.mover, Phase.ROLL, cube=game.cube, crawford=game.crawford)
    match = replace(match, game=game, turn=match.turn + 1)
    if end := match.variant.special_end_at(position):
        if not end.value:
            return _end(match, None, 0, Ending.DRAWN)
        return _end(match, game.mover if end.value < 0 else 1 - game.mover, abs(end.value), Ending.SPECIAL)
    if position.opponent[OFF] == CHECKERS:
        return _end(match, 1 - game.mover, match.scoring.pays(position), Ending.BORNE_OFF)
    return match


def _end(match: Match, winner: int | None, value: int, ending: Ending, points: int | None = None) -> Match:
    """End the game and score it. `points` replaces the value times the cube."""
    points = points or value * match.game.cube.value
    result = Result(winner, value, points, ending)
    match = with_game(match, phase=Phase.OVER, dice=None, steps=(), offer=None, result=result)
    if winner is None:
        return match
    score = (match.score[0] + points * (winner == 0), match.score[1] + points * (winner == 1))
    won = not match.money and (match.length == SINGLE_GAME or score[winner] >= match.length)
    return replace(match, score=score, winner=winner if won else None)


def _end_session(match: Match) -> Match:
    if not match.money:
        raise Illegal("Only a money session can be ended. A match is played out or conceded.")
    if match.game.phase not in (Phase.OPENING, Phase.OVER):
        raise Illegal("A session is ended between games. Finish or resign this one first.")
    first, second = match.score
    return replace(match, ended=True, winner=None if first == second else int(second > first))


@dataclass(frozen=True, slots=True)
class Record:
    """The players, the state before the first throw, and every event since.

    A record of single games may hold several of them, although it is no money session.
    """

    names: tuple[str, str]
    start: Match
    events: tuple[Event, ...]

    @property
    def is_from_position(self) -> bool:
        """Whether it starts from a set position instead."""
        return self.start.game.phase is not Phase.OPENING

    def walk(self) -> Iterator[tuple[Match, Event, Match]]:
        """Each event with the states before and after it."""
        match = self.start
        for event in self.events:
            match = next_single_game(match) if isinstance(event, Opened) else match
            after = apply(match, event)
            yield match, event, after
            if isinstance(event, Played) and match.game.dice:
                drop_tree(match.variant, match.game.position, match.game.dice)
            match = after


def next_single_game(match: Match) -> Match:
    """The match moved on to its next game, with the score kept, if it is a finished single game. Otherwise as it is."""
    if not match.is_single_game or match.game.phase is not Phase.OVER:
        return match
    return replace(match, game=Game(match.variant.start), number=match.number + 1, winner=None)


def current_stage(match: Match) -> Stage:
    """The position after the provisional steps, and the dice left. Outside a move there are no dice."""
    if match.game.phase is not Phase.MOVE:
        return match.game.position, ()
    stage = match.tree.stage_after(match.game.steps)
    if stage is None:
        raise ValueError("the provisional steps do not fit the position")
    return stage


def add_steps(match: Match, seat: int, moves: Iterable[tuple[int, int]]) -> Match:
    """Add provisional steps, each a source and a target, if a legal play continues that way.

    They enter the history only with their play.
    """
    require_turn(match, seat, Phase.MOVE)
    tree, steps, stage = match.tree, match.game.steps, current_stage(match)
    for source, target in moves:
        # Where either die bears a checker off, the last is the one that `legal_branches` offers.
        for step, following in reversed(tree.branches(stage)):
            if step.source == source and step.target == target and tree.leads_to_a_play(following):
                steps, stage = (*steps, step), following
                break
        else:
            if not stage[1] or stage[0].mover[OFF] == CHECKERS:
                raise Illegal("Your play is complete. Press Done, or Undo.")
            raise why_not(tree, stage, source, target)
    return with_game(match, steps=steps)


def add_step(match: Match, seat: int, source: int, target: int) -> Match:
    return add_steps(match, seat, [(source, target)])


def set_steps(match: Match, seat: int, steps: tuple[Step, ...]) -> Match:
    """Replace the provisional steps with ones taken from the turn's tree."""
    require_turn(match, seat, Phase.MOVE)
    return with_game(match, steps=steps)


def undo_step(match: Match, seat: int) -> Match:
    """Take the last step back."""
    require_turn(match, seat, Phase.MOVE)
    if not match.game.steps:
        raise Illegal("There is nothing to undo.")
    return with_game(match, steps=match.game.steps[:-1])
