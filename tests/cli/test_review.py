import json

import pytest

from tests.computer.test_review import MATCH
from tests.formats.samples import INPUTS

from .running import error, output


@pytest.fixture
def file(tmp_path):
    (tmp_path / "match.mat").write_bytes(MATCH)
    return tmp_path / "match.mat"


def test_it_prints_the_rates_and_the_worst_errors(file):
    printed = output("review", file)
    assert "Ann: PR " in printed
    assert "game 1, move 2, Bob\n          pass, but the best is take\n          XGID=" in printed
    assert all(words in printed for words in ("Judged by bgsage", "Double, take", "<- played", "Why the best: It "))


def test_json_has_the_players_in_the_files_order(file):
    ann, bob = json.loads(output("review", file, "--json"))["players"]
    assert (ann["name"], bob["name"]) == ("Ann", "Bob")
    assert ann["pr"] == pytest.approx(500 * ann["loss_per_decision"])
    assert min(ann["pr"], bob["pr"]) > 100


def test_a_picture_gets_one_line(file):
    file.write_bytes(b"\x89PNG\r\n\x1a\n")
    assert "picture" in error("review", file)


def test_it_reviews_past_a_misplay_and_a_skipped_game_and_names_both(file):
    file.write_text((INPUTS / "illegal-play.mat").read_text().replace("31: 8/5 6/5", "31: 9/6 6/5", 1))
    data = json.loads(output("review", file, "--json"))
    assert [warning[:14] for warning in data["warnings"]] == ["Game 1, move 1", "Game 2, move 1"]
    assert {error["game"] for error in data["errors"]} == {2, 3}
    assert all(error["paste"].startswith("XGID=") for error in data["errors"])


def test_the_engine_setting_is_followed_whatever_is_wrong_with_the_others(file, monkeypatch):
    monkeypatch.setenv("NARDBOT_BACKGAMMON_ENGINE", "own")
    monkeypatch.setenv("NARDBOT_PORT", "none")
    assert json.loads(output("review", file, "--json"))["engine"] == "own"
