import numpy as np
import pytest

from bot.computer.score import Stakes
from bot.computer.selfplay import teaching
from bot.computer.selfplay.chances import evaluate, new_workspace
from bot.computer.selfplay.packed import OTHER, pack, rules_of
from bot.computer.selfplay.teaching import TaughtTrainer, as_backgame, weights_of
from bot.computer.selfplay.training import Recipe
from bot.engine import BACKGAMMON, BAR, Position, format_position, parse_position

BACKGAME = "24:2 22:2 13:2 8:2 6:3 5:2 4:2 / 13:2 8:2 7:2 6:3 5:2 4:2 2:2"
MIDDLE_GAME = "bar:1 22:1 13:3 11:1 8:2 6:3 5:2 4:2 / 24:1 18:1 13:3 10:1 8:2 6:3 5:2 4:1 2:1"
RACE = "12:2 6:5 5:4 / 12:1 6:6 3:3"


def packed(*texts):
    return pack(*(parse_position(BACKGAMMON, text) for text in texts))


def backgames(count):
    rng = np.random.default_rng(0)
    return np.array([as_backgame(start, rng) for start in pack(BACKGAMMON.start).repeat(count, axis=0)])


def error_of(network, positions):
    """The mean distance of the network's chances from bgsage's."""
    taught = TaughtTrainer(Recipe(BACKGAMMON, 1, 64, seed=1)).teachers_chances(positions)
    chances = np.empty_like(taught)
    evaluate(new_workspace(rules_of(BACKGAMMON), network), positions, chances)
    return abs(chances - taught).mean()


def test_a_made_backgame_is_a_legal_position_with_two_anchors_for_either_side():
    sides = backgames(100).reshape(-1, 2, OTHER)[..., : BAR + 1]
    for mover, opponent in sides.tolist():
        position = Position(tuple(mover), tuple(opponent))
        assert parse_position(BACKGAMMON, format_position(position)) == position
    anchored = (sides[..., 20:BAR] > 1).sum(axis=2) > 1
    assert anchored.any(axis=1).all()
    assert anchored.any(axis=0).all()


def test_a_closed_board_leaves_room_only_on_the_bar():
    (start,), rng = packed("13:5 8:5 6:5 / 6:5 5:2 4:2 3:2 2:2 1:2"), np.random.default_rng(0)
    made = np.array([as_backgame(start, rng) for _ in range(20)]).reshape(-1, OTHER)
    assert not made[:, 19:BAR].any()
    assert (made.sum(axis=1) == 15).all()


def test_backgames_are_learned_most_and_races_least():
    backgame, middle_game, race = weights_of(packed(BACKGAME, MIDDLE_GAME, RACE))
    assert backgame > middle_game > race


def test_the_teacher_sees_a_position_as_bgsages_judge_does(sage):
    positions = [parse_position(BACKGAMMON, text) for text in (BACKGAME, MIDDLE_GAME, RACE)]
    positions += [position.flipped() for position in positions]
    taught = TaughtTrainer(Recipe(BACKGAMMON, 1, 64, seed=1)).teachers_chances(pack(*positions))
    assert taught == pytest.approx(sage.evaluator.outlook(positions, Stakes(sage.evaluator.table), 0), abs=0.002)


def test_a_taught_run_nears_bgsage_and_resumes_to_the_same_weights(tmp_path, monkeypatch):
    monkeypatch.setattr(teaching, "TAUGHT_ROUND", 20)
    monkeypatch.setattr(teaching, "_BATCH", 256)
    monkeypatch.setattr(teaching, "_WARM_UP_STEPS", 1)
    unbroken, resumed = (TaughtTrainer(Recipe(BACKGAMMON, 40, 64, seed=1)) for _ in range(2))
    before = error_of(unbroken.network, backgames(50))
    unbroken.train_round()
    unbroken.save_checkpoint(tmp_path / "checkpoint.npz")
    resumed.resume(tmp_path / "checkpoint.npz")
    for trainer in (unbroken, resumed):
        trainer.train_round()
    assert resumed.finished
    assert all(map(np.array_equal, resumed.network, unbroken.network))
    assert error_of(resumed.network, backgames(50)) < 0.75 * before
