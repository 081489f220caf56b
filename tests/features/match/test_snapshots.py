from random import Random

import pytest

from bot.engine import BACKGAMMON, VARIANTS, Match, Played
from bot.engine.plays import play_tree
from bot.features.match.model.snapshot import Snapshot
from tests.engine.helpers import random_history

STARTS = {name: Match.new(variant) for name, variant in VARIANTS.items()} | {"money": Match.new(BACKGAMMON, money=True)}


@pytest.mark.parametrize("start", STARTS.values(), ids=STARTS)
def test_a_snapshot_read_from_its_text_equals_the_one_that_was_kept(start):
    random, snapshot = Random(1), Snapshot(start)
    for _, event, _ in random_history(start, random, doubling=0.1):
        forced = isinstance(event, Played) and random.random() < 0.3
        snapshot = snapshot.after(event, forced=forced, by_person=not forced and random.random() < 0.3)
        # The space makes it a text that has not been kept.
        read = Snapshot.loads(f"{snapshot.dumps()} ")
        assert read == snapshot
        assert read is not snapshot


def test_no_tree_is_kept_of_a_turn_that_has_been_played():
    history = list(random_history(STARTS["backgammon"], Random(1)))
    snapshot = Snapshot(STARTS["backgammon"])
    play_tree.cache_clear()
    for _, event, _ in history:
        if isinstance(event, Played):
            assert snapshot.match.tree.plays
        snapshot = snapshot.after(event)
    assert not play_tree.cache
