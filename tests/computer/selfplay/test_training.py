import numpy as np
import pytest

from benchmarks.duels import duel, level_player, random_player
from bot.computer import Level
from bot.computer.selfplay import UnusableFile, load_judge
from bot.computer.selfplay.evaluator import network_judge
from bot.computer.selfplay.network import FORMAT, load_network, save_network, weights_path
from bot.computer.selfplay.packed import network_owner
from bot.computer.selfplay.training import Recipe, Trainer
from bot.engine import BACKGAMMON, NARD, NARDSHIR, TAVLA, Match


def trained(recipe, checkpoint=None):
    trainer = Trainer(recipe)
    if checkpoint:
        trainer.resume(checkpoint)
    while not trainer.finished:
        trainer.train_round()
    return trainer


def shipped(variant):
    return load_network(weights_path(variant), variant)


def first_chances(variant, network):
    return network_judge(variant, network).prospects(Match.new(variant)).chances


def test_a_few_thousand_games_teach_a_network_to_beat_random_play():
    # Processors round differently, so each learns other weights. Half as many games win only about 85%.
    judge = network_judge(NARDSHIR, trained(Recipe(NARDSHIR, 8000, 64, seed=1)).network)
    points, *_ = duel(NARDSHIR, level_player(judge, Level.MEDIUM), random_player, 20, seed=1)
    assert (points > 0).mean() >= 0.9


def test_a_resumed_run_ends_with_the_same_weights_as_an_unbroken_one(tmp_path):
    recipe = Recipe(NARDSHIR, 450, 64, seed=7)
    interrupted = Trainer(recipe)
    interrupted.train_round()
    interrupted.save_checkpoint(tmp_path / "checkpoint.npz")
    resumed, unbroken = trained(recipe, tmp_path / "checkpoint.npz"), trained(recipe)
    assert resumed.games_played == 450
    assert all(map(np.array_equal, resumed.network, unbroken.network))
    assert not np.array_equal(resumed.network.first, interrupted.network.first)


def test_a_checkpoint_of_format_1_is_carried_on_from_its_weights(tmp_path):
    with np.load(weights_path(NARDSHIR)) as released:
        assert released["format"] == 1
        weights = np.concatenate([released[layer].ravel() for layer in ("first", "second", "third")])
    run = {"format": 1, "game": "nardshir", "seed": 1, "hidden": 128, "games": 300}
    np.savez(tmp_path / "old.npz", **run, state=np.stack([weights, 0 * weights, 0 * weights]))
    trainer = Trainer(Recipe(NARDSHIR, 310, 128, seed=1))
    trainer.resume(tmp_path / "old.npz")
    assert first_chances(NARDSHIR, trainer.network) == first_chances(NARDSHIR, shipped(NARDSHIR))
    trainer.train_round()
    assert trainer.finished


def test_a_wider_network_of_another_game_starts_with_what_the_first_knew():
    trainer = Trainer(Recipe(TAVLA, 1, 448, seed=1))
    trainer.start_from(shipped(BACKGAMMON), BACKGAMMON)
    taught, known = first_chances(TAVLA, trainer.network), first_chances(BACKGAMMON, shipped(BACKGAMMON))
    assert taught == pytest.approx(known, abs=0.02)


def test_another_seed_gives_other_weights(variant):
    variant = network_owner(variant)
    one, other = (trained(Recipe(variant, 5, 64, seed)).network.first for seed in (1, 2))
    assert np.isfinite(one).all()
    assert not np.array_equal(one, other)


def test_shipped_weights_are_plain_arrays_under_2_mb(variant):
    variant = network_owner(variant)
    assert weights_path(variant).stat().st_size < 2_000_000
    with np.load(weights_path(variant), allow_pickle=False) as archive:
        assert all(archive[name].dtype.kind in "fiU" for name in archive)


def test_weights_read_back_as_they_were_saved(tmp_path):
    network = load_network(weights_path(NARD), NARD)
    save_network(tmp_path / "nard.npz", NARD, network, games=1)
    assert all(map(np.array_equal, load_network(tmp_path / "nard.npz", NARD), network))


@pytest.mark.parametrize(
    ("changes", "reason"),
    [
        ({"game": "nardshir"}, "is for nardshir"),
        ({"format": FORMAT + 1}, f"is in format {FORMAT + 1}"),
        ({"second": np.zeros((3, 3))}, "layer of shape"),
        ({"first": np.zeros((480, 40))}, "multiple of 64"),
    ],
)
def test_weights_that_do_not_fit_are_refused(tmp_path, changes, reason):
    with np.load(weights_path(NARD)) as archive:
        np.savez(weights_path(NARD, tmp_path), **{**archive, **changes})
    with pytest.raises(UnusableFile, match=reason):
        load_judge(NARD, tmp_path)


@pytest.mark.parametrize("length", [None, 0, 1000])
def test_missing_or_truncated_weights_are_refused(tmp_path, length):
    if length is not None:
        weights_path(NARD, tmp_path).write_bytes(weights_path(NARD).read_bytes()[:length])
    with pytest.raises(UnusableFile, match="cannot be read"):
        load_judge(NARD, tmp_path)
