import gc

from bot.runtime.collector import Pacer


def test_a_full_collection_rests_in_proportion_to_its_cost(monkeypatch):
    now, thresholds = [0.0], []
    monkeypatch.setattr(gc, "set_threshold", lambda *counts: thresholds.append(counts[2]))
    pacer = Pacer(lambda: now[0])
    for began, generation, took in (0, 2, 0.5), (100, 0, 0.01), (301, 1, 0.01), (310, 2, 0.01), (317, 0, 0.01):
        now[0] = began
        pacer("start", {"generation": generation})
        now[0] += took
        pacer("stop", {"generation": generation})
    assert [count == 1 for count in thresholds] == [False, False, True, False, True]
