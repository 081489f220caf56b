from bot.features.all import COMMANDS

from .monkey import let_loose


def test_a_monkey_finds_no_error_no_refused_request_no_stuck_match_and_no_rating_twice(tmp_path):
    done = let_loose(tmp_path, seed=2, steps=120)
    assert {what for what in done if what.startswith("/")} == {f"/{spec.name}" for spec in COMMANDS}
    assert done["restarts"]
    assert done["matches finished"]
