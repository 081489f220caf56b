import pytest
from PIL import Image

from renderer import Scene, Side
from tests.renderer.reading import Reading

from .running import error, output

START = "24:2 13:5 8:3 6:5 / 24:2 13:5 8:3 6:5"
EMPTY = (Side((0,) * 26),) * 2


def test_the_position_is_drawn_with_its_legal_moves(tmp_path):
    assert output("render", "backgammon", START, "65", "-o", tmp_path / "board.jpg") == ""
    board = Reading((tmp_path / "board.jpg").read_bytes(), Scene(EMPTY))
    assert [board.checkers(board.slots(point)) for point in (24, 19, 7)] == [{0: 2}, {1: 5}, {}]
    assert (board.movable(), board.landings()) == ({24, 13, 8}, {18, 8, 7, 3, 2})


def test_the_theme_the_side_and_the_format_can_be_chosen(tmp_path):
    file = tmp_path / "board.PNG"
    output("render", "long", "24:15 / 24:14 20:1", "--theme", "Dark", "--home-left", "-o", file)
    board = Reading(file.read_bytes(), Scene(EMPTY, same_way=True, home_left=True, theme="dark"))
    assert Image.open(file).format == "PNG"
    assert [board.checkers(board.slots(point)) for point in (24, 12, 8)] == [{0: 15}, {1: 14}, {1: 1}]
    assert board.points[1][0] < board.points[12][0]
    assert board.movable() == board.landings() == set()


@pytest.mark.parametrize(
    ("arguments", "name", "cause"),
    [
        (("backgammon", "24:16 / 6:5"), "board.jpg", "15"),
        (("backgammon", START, "--theme", "pink"), "board.jpg", "pink"),
        (("backgammon", START), "board.txt", ".jpg"),
        (("backgammon", START), "missing/board.jpg", "No such file"),
    ],
)
def test_bad_input_gets_one_line_and_writes_nothing(tmp_path, arguments, name, cause):
    assert cause in error("render", *arguments, "-o", tmp_path / name)
    assert not list(tmp_path.iterdir())
