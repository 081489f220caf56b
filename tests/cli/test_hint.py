import json

import pytest

from bot.cli.positions import read_arguments
from bot.formats import write_position
from tests.formats.samples import INPUTS

from .running import error, output
from .test_moves import BAD_LINES, START, request


def test_it_ranks_every_play_and_marks_the_levels_choice():
    lines = output("hint", "backgammon", START, "31").splitlines()
    assert len(lines) == 16
    assert lines[0].split()[:3] == ["1.", "8/5", "6/5"]
    assert [line for line in lines if line.endswith("<- hard")] == lines[:1]


def test_without_dice_it_gives_the_cube_action():
    assert output("hint", "backgammon", "1:6 / 1:6").splitlines()[-1] == "Best: double, pass"


def test_an_unknown_level_gets_one_line():
    assert "easy, medium and hard" in error("hint", "backgammon", START, "31", "--level", "expert")


def test_a_batch_gives_the_play_and_its_result_and_survives_every_bad_line():
    bad = [*BAD_LINES, request(level="expert"), request(position="6:2 / -")]
    stuck = "bar:1 6:14 / 6:3 5:3 4:3 3:2 2:2 1:2"
    lines = b"\n".join([*bad, request(), request(position=stuck, level="easy")])
    *errors, best, none = map(json.loads, output("hint", "--batch", stdin=lines).splitlines())
    assert [list(reply) for reply in errors] == [["error"]] * len(bad)
    assert best == {"play": "8/5 6/5", "result": "24:2 13:5 8:2 6:4 5:2 / 24:2 13:5 8:3 6:5"}
    assert none == {"play": "", "result": stuck}


def test_an_engine_that_cannot_run_gets_one_line(tmp_path, monkeypatch):
    for package in ("bgsage", "numba"):
        (tmp_path / f"{package}.py").write_text("raise ImportError('no wheel')")
    monkeypatch.setenv("PYTHONPATH", str(tmp_path))
    assert "cannot run on this machine" in error("hint", "backgammon", START, "31")


def test_whole_pastes_get_the_best_play_for_their_own_dice():
    best = dict.fromkeys(["paste-not-a-roll", "paste-too-long", "gnu-id-in-text"], "8/4 6/4")
    best["paste-steals-dice"] = "2/off 1/off"
    lines = b"\n".join(request(position=(INPUTS / f"{name}.txt").read_text(), dice=None) for name in best)
    replies = map(json.loads, output("hint", "--batch", stdin=lines).splitlines())
    assert [reply["play"] for reply in replies] == list(best.values())


@pytest.mark.parametrize(("name", "best"), [("too-good", "too good to double, pass"), ("jacoby-xgid", "double, pass")])
def test_the_jacoby_rule_of_an_xgid_changes_the_cube_action(name, best):
    assert output("hint", "backgammon", (INPUTS / f"{name}.txt").read_text()).splitlines()[-1] == f"Best: {best}"


def test_a_player_who_is_doubled_is_given_their_own_chances_and_told_to_beaver():
    lines = output("hint", "XGID=-D" + "-" * 22 + "b-:0:0:1:D:0:0:3:0:10").splitlines()
    assert "wins  83.3%" in lines[0]
    assert lines[-1] == "Best: no double, beaver"


def test_an_xgp_file_is_a_position(shared):
    path = shared / "cases" / "xgp" / "play.xgp"
    assert (
        write_position(read_arguments(str(path), None, None)) == "XGID=-a----EBC---fC---b-dbA--A-:0:0:1:65:0:0:1:0:10"
    )


def test_a_rollout_gives_each_equity_its_error_and_names_its_method(monkeypatch):
    monkeypatch.setenv("NARDBOT_BACKGAMMON_ENGINE", "own")
    *figures, best, method = output("hint", "--rollout", "backgammon", "6:1 / 1:1").splitlines()
    assert [" ± 0.000" in line for line in figures] == [True] * 4
    assert (figures[1].split()[2], best[:12]) == ("+0.500", "Best: double")
    assert method.startswith("Rollout: 360 trials each, played to the end")


def test_a_batch_adds_the_rollout_to_its_answer(monkeypatch):
    monkeypatch.setenv("NARDBOT_BACKGAMMON_ENGINE", "own")
    race = "6:2 5:2 / 6:2 5:2"
    lines = [request(position=race), request(position=race, dice=None, rollout=4), request(rollout="many")]
    plays, cube, bad = map(json.loads, output("hint", "--batch", "--rollout", 12, stdin=b"\n".join(lines)).splitlines())
    assert list(plays) == ["play", "result", "rollout"]
    assert (plays["rollout"]["trials"], cube["rollout"]["trials"]) == (12, 4)
    assert all(play["standard_error"] > 0 for play in plays["rollout"]["plays"])
    assert cube["rollout"]["cube"]["double_pass"] == {"equity": 1, "standard_error": 0}
    assert "A rollout has from 2 to" in bad["error"]
