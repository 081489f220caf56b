"""Games and moves as a score sheet numbers them, for files, refusals and reviews alike."""

from collections.abc import Iterator
from contextlib import contextmanager

from bot.engine import (
    Beavered,
    Declined,
    Doubled,
    Event,
    Offered,
    Opened,
    Passed,
    Record,
    Refusal,
    Rolled,
    Took,
    Unreadable,
)


def actor(event: Event) -> int | None:
    """The seat that acts: for an opening throw the one that wins it, and None for a tie."""
    if not isinstance(event, Opened):
        return event.seat
    first, second = event.dice
    return None if first == second else int(second > first)


def move_numbers(record: Record) -> list[int]:
    """For each event, its row in its game: a row holds an action of the first player and then one of the second."""
    numbers = []
    row = 0
    beavered = False
    for event in record.events:
        # The take of a beaver is not written: the doubler just rolls.
        acts = isinstance(event, Rolled | Doubled | Beavered | Passed) or (isinstance(event, Took) and not beavered)
        beavered = isinstance(event, Beavered) or (beavered and isinstance(event, Offered | Declined))
        if isinstance(event, Opened):
            row, acts = 0, record.start.variant.plays_opening_dice and actor(event) is not None
        if acts and (row == 0 or actor(event) == 0):
            row += 1
        numbers.append(max(row, 1))
    return numbers


@contextmanager
def located(game: int, move: int, *, at_broken_end: bool = False) -> Iterator[None]:
    """Say where in a file a refusal arose. `at_broken_end` is for a last line that has no newline."""
    try:
        yield
    except Refusal as reason:
        if at_broken_end:
            raise Unreadable(
                "The file seems to be cut off in game {game}, move {move}: {reason}",
                game=game,
                move=move,
                reason=reason,
            ) from None
        raise locate(reason, game, move) from None


def locate(reason: Refusal, game: int, move: int) -> Unreadable:
    return Unreadable("Game {game}, move {move}: {reason}", game=game, move=move, reason=reason)
