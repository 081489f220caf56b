from bot.engine import BACKGAMMON, Played
from bot.engine.plays import play_tree
from tests.formats.generated import random_record


def test_replaying_a_record_leaves_none_of_its_turns_in_memory():
    record = random_record(BACKGAMMON, 0, seed=1, giving_up=0)
    play_tree.cache_clear()
    assert sum(isinstance(event, Played) for _, event, _ in record.walk()) > 20
    assert not play_tree.cache
