import json
import subprocess

import pytest

from .running import NARDBOT, error, output

START = "24:2 13:5 8:3 6:5 / 24:2 13:5 8:3 6:5"


def request(**changes):
    return json.dumps({"game": "backgammon", "position": START, "dice": [3, 1]} | changes).encode()


BAD_LINES = [
    b"",
    b"not json",
    b"\xff\xfe",
    b"[" * 100_000,
    b"9" * 5000,
    b"[1, 2]",
    request(game="chess"),
    request(game=None),
    request(game="\ud800"),
    request(position=5),
    request(position="24:16 / 24:15"),
    request(position="24:15 / 1:15"),
    request(game="long-nardy", position="bar:1 / 24:15"),
    request(game="nard", position="12:pinned / 24:15"),
    *(request(dice=dice) for dice in ([7, 1], [0, 0], [3], [3, 1, 2], [True, 1], [3.5, 1], ["3", "1"], None, {})),
]


def test_it_lists_each_play_with_its_result():
    lines = output("moves", "backgammon", START, "31").splitlines()
    assert len(lines) == 16
    assert "8/5 6/5 24:2 13:5 8:2 6:4 5:2 / 24:2 13:5 8:3 6:5" in [" ".join(line.split()) for line in lines]


def test_an_xgid_brings_its_own_dice():
    assert len(output("moves", "bg", "XGID=-b----E-C---eE---c-e----B-:0:0:1:31:0:0:0:0:10").splitlines()) == 16


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (("backgammon", START, "71"), "not a roll"),
        (("backgammon", START), "Give the dice"),
        (("nard", "24:16 / 24:15", "31"), "not 16"),
        ((), "Give a game"),
    ],
)
def test_bad_input_gets_one_line(arguments, cause):
    assert cause in error("moves", *arguments)


def test_a_batch_survives_every_bad_line():
    stuck = "bar:1 6:14 / 6:3 5:3 4:3 3:2 2:2 1:2"
    lines = [b"\xef\xbb\xbf" + request(), *BAD_LINES, request(position=stuck)]
    first, *errors, last = map(json.loads, output("moves", "--batch", stdin=b"\r\n".join(lines)).splitlines())
    assert len(first["results"]) == 16
    assert [list(reply) for reply in errors] == [["error"]] * len(BAD_LINES)
    assert last == {"results": [stuck]}


def test_a_batch_answers_each_line_before_the_next_arrives():
    with subprocess.Popen([NARDBOT, "moves", "--batch"], stdin=subprocess.PIPE, stdout=subprocess.PIPE) as process:
        process.stdin.write(request(game="long-nardy", position="24:15 / 24:15", dice=[6, 5]) + b"\n")
        process.stdin.flush()
        assert json.loads(process.stdout.readline()) == {"results": ["24:14 13:1 / 24:15"]}


def test_a_printed_position_can_be_pasted_back_with_or_without_quotes():
    printed = "sport-nardy 24:15 / 24:15 65 match=5 score=1-2 their-cube=2"
    assert output("moves", printed) == output("moves", *printed.split()) == "24/13   24:14 13:1 / 24:15\n"


def test_a_batch_takes_the_new_games():
    lines = [
        request(game="tavla", position="8:1 / 20:1", dice=[3, 2]),
        request(game="sport-nardy", position="24:15 / 24:15"),
    ]
    replies = map(json.loads, output("moves", "--batch", stdin=b"\n".join(lines)).splitlines())
    assert [reply["results"] for reply in replies] == [["3:1 / 20:1"], ["24:14 20:1 / 24:15"]]
