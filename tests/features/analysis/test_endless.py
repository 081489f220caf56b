"""No position that is accepted leads to a game without end."""

from collections import Counter
from contextlib import suppress
from random import Random

import pytest

from bot.engine import BAR, CHECKERS, ROLLS, VARIANTS, Game, Illegal, Phase, Played, Position, Refusal, Rolled, apply
from bot.engine.playable import require_playable
from bot.engine.position import side_of
from bot.engine.variant import Contact
from bot.features.match.model import stored as model
from bot.features.match.model.snapshot import Snapshot
from bot.formats import read_position
from bot.formats.ids import set_up


def blocking_side(variant, random):
    """A row of five or six points, often at home, with the other checkers on the bar, the head or anywhere."""
    first = random.choice((1, 1, random.randint(1, 24)))
    counts = Counter({(first + step - 1) % 24 + 1: 2 for step in range(random.choice((5, 6, 6)))})
    if random.random() < 0.2:
        counts.clear()
    rear = BAR if variant.contact is Contact.HIT else 24
    counts[random.choice((rear, rear, random.randint(1, 24)))] += random.choice((1, CHECKERS - counts.total()))
    return side_of(counts)


def blocked_match(variant, random):
    mover, opponent = blocking_side(variant, random), blocking_side(variant, random)
    pins = (
        frozenset(point for point in range(1, BAR) if side[point] == 1 and other[variant.facing[point]])
        for side, other in ((mover, opponent), (opponent, mover))
    )
    return set_up(variant, Game(Position(mover, opponent, *pins), 0, Phase.ROLL), 0, (0, 0))


@pytest.mark.parametrize("variant", VARIANTS.values(), ids=VARIANTS)
def test_play_from_an_accepted_position_ends_the_game_or_leaves_a_side_that_can_move(variant):
    random, accepted = Random(1), []
    for _ in range(300):
        with suppress(Illegal):
            match = blocked_match(variant, random)
            require_playable(variant, match.game.position)
            accepted.append(match)
    assert len(accepted) >= 40
    for match in accepted[:40]:
        for _ in range(12):
            match = apply(match, Rolled(match.game.mover, random.choice(ROLLS)))
            match = apply(match, Played(match.game.mover, random.choice(match.tree.plays).steps))
            if match.is_over:
                break
            require_playable(variant, match.game.position)


def test_forced_turns_are_bounded_even_in_a_position_that_was_never_checked(monkeypatch):
    monkeypatch.setattr(model, "_MOST_FORCED_EVENTS", 20)
    start = read_position(None, "nardshir bar:1 6:2 5:2 4:2 3:2 2:2 1:2 / bar:1 6:2 5:2 4:2 3:2 2:2 1:2")
    seats, dice = (model.Seat(), model.Seat()), model.MatchDice("", {})
    stored = model.StoredMatch(
        1, Snapshot(start), seats, dice, model.Origin.DIRECT, model.Place.PRIVATE, None, "", 0, status=model.Status.LIVE
    )
    with pytest.raises(Refusal, match="neither side can ever move"):
        stored.advanced(lambda *_: (3, 1))
