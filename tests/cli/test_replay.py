import json
import subprocess

import pytest

from tests.formats.packing import zip_file
from tests.formats.samples import INPUTS, MATCH
from tests.formats.test_writing import TEXT

from .running import NARDBOT, error, nardbot, output


@pytest.fixture
def saved(tmp_path):
    def save(text):
        (tmp_path / "match.txt").write_text(text)
        return tmp_path / "match.txt"

    return save


def test_it_prints_each_game_and_the_result(saved):
    assert output("replay", saved(TEXT)).splitlines() == [
        "Long nardy, 3-point match: Ann against Bob",
        "Game 1: Ann wins 2 points, by resignation",
        "Game 2: Ann wins 2 points, on time",
        "Ann 4 - 0 Bob. Ann wins the match.",
    ]


def test_letters_that_a_console_lacks_are_escaped(monkeypatch):
    monkeypatch.setenv("PYTHONIOENCODING", "cp1252")
    run = subprocess.run([NARDBOT, "replay", INPUTS / "narrow-console.mat"], capture_output=True, check=True)
    assert not run.stderr
    last = run.stdout.decode().splitlines()[-1]
    assert last == r"\u041f\u0451\u0442\u0440 1 - 0 Ann. The match is unfinished."


def test_json_gives_an_unfinished_game_no_winner(saved):
    assert json.loads(output("replay", saved(MATCH[: MATCH.index("  2) 61")]), "--json")) == {
        "length": 3,
        "games": [{"winner": 1, "points": 1}, {"winner": 0, "points": 2}, {"winner": None, "points": None}],
    }


def test_an_illegal_play_is_named_by_game_and_move(saved):
    assert "Game 2, move 1" in error("replay", saved(MATCH.replace("24/13", "24/12")))


def test_a_missing_file_gets_one_line(tmp_path):
    assert "nothing.mat" in error("replay", tmp_path / "nothing.mat")


def test_lenient_reading_names_each_slip_and_goes_on():
    file = INPUTS / "illegal-play.mat"
    assert "Game 2, move 1" in error("replay", file)
    data = json.loads(output("replay", file, "--lenient", "--json"))
    assert [game["winner"] for game in data["games"]] == [1, 0, 1]
    assert [warning[:14] for warning in data["warnings"]] == ["Game 2, move 1"]


def test_a_skipped_game_says_so(saved):
    lines = output("replay", saved(MATCH.replace("24/13", "23/12")), "--lenient").splitlines()
    assert lines[1] == (
        "Warning: Game 2, move 1: Ann played 23/12 with 6-5, which I would refuse: “You have no checker on 23.” "
        "I skipped the rest of this game."
    )
    assert lines[3] == "Game 2: Ann wins 2 points, as the file says"


def test_each_file_of_an_archive_is_answered_and_an_unread_one_fails_the_command(tmp_path):
    (path := tmp_path / "season.zip").write_bytes(zip_file({"a.mat": MATCH, "notes.txt": "Bring dice"}))
    status, printed, complaint = nardbot("replay", path, "--json")
    first, second = json.loads(printed)["files"]
    assert (first["file"], first["length"], second["file"], "error" in second) == ("a.mat", 3, "notes.txt", True)
    assert (status, complaint) == (1, "nardbot: Not read: notes.txt\n")
