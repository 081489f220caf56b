import sys
from importlib import import_module

import pytest
import typer
from typer.testing import CliRunner

from bot.cli.train import train
from bot.computer.selfplay import load_judge
from bot.computer.selfplay.network import weights_path
from bot.computer.selfplay.training import Trainer
from bot.engine import NARDSHIR, Match


@pytest.fixture
def run(tmp_path):
    app = typer.Typer()
    app.command()(train)
    return lambda line: CliRunner().invoke(app, ["--out", str(tmp_path), "--hidden", "64", *line.split()])


def test_training_shows_progress_and_leaves_weights_that_play(run, tmp_path):
    result = run("nardshir --games 20")
    assert result.exit_code == 0
    assert "20/20" in result.output
    assert 0 < load_judge(NARDSHIR, tmp_path).prospects(Match.new(NARDSHIR)).chances.win < 1


def test_the_same_command_resumes_after_ctrl_c(run, monkeypatch):
    train_round = Trainer.train_round

    def interrupted(trainer):
        if trainer.games_played:
            raise KeyboardInterrupt
        train_round(trainer)

    with monkeypatch.context() as patch:
        patch.setattr(import_module("bot.cli.train"), "CHECKPOINT_GAMES", 200)
        patch.setattr(Trainer, "train_round", interrupted)
        assert run("nardshir --games 250").exit_code == 130
    output = run("nardshir --games 250").output
    assert "Resuming after 200 games" in output
    assert "after 250 games" in output


@pytest.mark.parametrize(
    ("line", "reason"),
    [
        ("chess", "no game called"),
        ("sport-nardy", "network of long-nardy"),
        ("nard --from nowhere.npz", "cannot be read"),
        ("nard --hidden 100", "multiple of 64"),
        ("tavla --taught", "cannot teach tavla"),
    ],
)
def test_a_bad_request_gets_one_line_and_writes_nothing(run, tmp_path, line, reason):
    result = run(line)
    assert result.exit_code == 1
    assert reason in result.output
    assert len(result.output.splitlines()) == 1
    assert not any(tmp_path.iterdir())


def test_training_can_begin_from_weights_that_are_no_wider(run):
    assert "at least as many" in run(f"nardshir --games 5 --from {weights_path(NARDSHIR)}").output
    assert run(f"tavla --games 5 --hidden 128 --from {weights_path(NARDSHIR)}").exit_code == 0


def test_without_numba_training_says_what_is_missing(run, monkeypatch):
    for name in [name for name in sys.modules if name.startswith("bot.computer.selfplay")]:
        monkeypatch.delitem(sys.modules, name)
    monkeypatch.setitem(sys.modules, "numba", None)
    assert "needs the package numba" in run("nard").output


def test_without_bgsage_only_a_taught_run_is_refused(run, monkeypatch):
    monkeypatch.delitem(sys.modules, "bot.computer.selfplay.teaching", raising=False)
    monkeypatch.setitem(sys.modules, "bgsage", None)
    assert "needs the package bgsage" in run("backgammon --games 5 --taught").output
    assert run("backgammon --games 5").exit_code == 0


@pytest.mark.parametrize(("begun", "other"), [("--taught", ""), ("", "--taught")])
def test_a_run_is_carried_on_only_in_the_way_that_it_began(run, begun, other):
    assert run(f"backgammon --games 1 {begun}").exit_code == 0
    assert "has no checkpoint" in run(f"backgammon --games 4 {other}").output
    assert "Resuming after 1 games" in run(f"backgammon --games 4 {begun}").output


def test_another_runs_checkpoint_is_left_alone(run, tmp_path):
    run("nardshir --games 5")
    before = (tmp_path / "nardshir.checkpoint.npz").read_bytes()
    assert "seed 1 and 64 hidden units" in run("nardshir --games 5 --seed 2").output
    assert (tmp_path / "nardshir.checkpoint.npz").read_bytes() == before


def test_weights_without_a_checkpoint_are_never_overwritten(run, tmp_path):
    (tmp_path / "nardshir.npz").write_bytes(b"an hour's work")
    assert run("nardshir --games 5").exit_code == 1
    assert (tmp_path / "nardshir.npz").read_bytes() == b"an hour's work"


def test_a_folder_that_cannot_be_made_is_named(run, tmp_path):
    (tmp_path / "file").touch()
    assert "Cannot write to" in run(f"nardshir --games 5 --out {tmp_path / 'file'}").output
