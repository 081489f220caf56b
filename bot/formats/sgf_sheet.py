"""GNU Backgammon's .sgf as a score sheet. White is the first player."""

import re
from collections import Counter
from collections.abc import Iterator

from bot.engine import BACKGAMMON, BAR, OFF, Position, Unreadable
from bot.engine.position import side_of

from .sheet import Cell, GameSheet, Sheet

Node = dict[str, list[str]]

_START = re.compile(r"\s*+\(\s*+;\s*+[A-Z]{1,2}\[")
_NEXT_GAME = re.compile(r"\(\s*+(?:;|$)")
_TOKEN = re.compile(r"\s*+(?:([();])|([A-Za-z]++)|\[((?:[^\]\\]++|\\.)*+)\])", re.DOTALL)
_TURN = re.compile(r"([0-9]{2})((?:[a-z]{2}){0,4})")
_NUMBER = re.compile(r"(length|game|ws|bs):([0-9]{1,6})")
_RESULT = re.compile(r"([WB])\+([0-9]{1,9})")
_CUBE_ACTIONS = {"double": "doubles", "take": "takes", "drop": "drops"}
_KNOWN_RULES = {"", "Crawford", "CrawfordGame", "Jacoby", "NoCube"}
_COLOURS = "WB"


def sgf_start(lines: list[str]) -> int | None:
    """The line on which an .sgf file's first game begins."""
    return next((index for index, line in enumerate(lines) if _START.match(line)), None)


def scan_sgf(text: str) -> Sheet:
    sheet = Sheet()
    for nodes, whole in _games(text):
        root = nodes[0] if nodes else {}
        if _first(root, "GM") != "6" and whole:
            raise Unreadable("That .sgf file is of some other game than backgammon.")
        if len(nodes) < 2 and not whole:
            raise Unreadable(
                "That .sgf file is cut off or damaged at the start of game {game}.", game=len(sheet.games) + 1
            )
        info = {found[1]: int(found[2]) for value in root.get("MI", []) if (found := _NUMBER.fullmatch(value))}
        if not sheet.games:
            sheet.length = info.get("length", 0)
            sheet.tags = _tags(_first(root, "RU").split(":"), sheet.length)
        game = GameSheet(info.get("game", len(sheet.games)) + 1, names=(_first(root, "PW"), _first(root, "PB")))
        game.score = (info.get("ws", 0), info.get("bs", 0))
        for node in nodes:
            _add(game.cells, node)
        row = game.cells[-1].row if game.cells else 1
        if not whole:
            del game.cells[-1:]
            game.cells.append(Cell(row, "…", None, at_broken_end=True))
        if result := _RESULT.match(_first(root, "RE")):
            game.cells.append(Cell(row, f"wins {result[2]} points", _COLOURS.index(result[1])))
        sheet.add(game)
    return sheet


def _games(text: str) -> Iterator[tuple[list[Node], bool]]:
    """Each game's main line, and whether its last bracket was reached."""
    nodes: list[Node] = []
    values: list[str] = []
    at, depth, main_line = text.index("("), 0, True
    while token := _TOKEN.match(text, at):
        at, (sign, name, value) = token.end(), token.groups()
        if sign == "(":
            depth += 1
        elif sign == ")" and depth:
            depth, main_line, values = depth - 1, depth == 1, []
            if not depth:
                yield nodes, True
                following = _NEXT_GAME.search(text, at)
                nodes, at = [], following.start() if following else len(text)
        elif sign == ";" and main_line:
            nodes.append({})
        elif name and main_line and nodes:
            values = nodes[-1].setdefault(name, [])
        elif value is not None and main_line:
            values.append(re.sub(r"\\(.)", r"\1", value, flags=re.DOTALL))
    if depth:
        yield nodes, False


def _first(node: Node, name: str) -> str:
    return next(iter(node.get(name, [])), "").strip()


def _tags(rules: list[str], length: int) -> dict[str, str]:
    rule = "Crawford" if length else "Jacoby"
    tags = {rule.lower(): "on" if rule in rules else "off"}
    return tags | {"variation": " ".join(word for word in rules if word not in _KNOWN_RULES)}


def _add(cells: list[Cell], node: Node) -> None:
    if colour := next((colour for colour in _COLOURS if colour in node), None):
        seat, value = _COLOURS.index(colour), _first(node, colour)
        if cells and cells[-1].text.endswith("?"):
            # The dice were set, and then played or set aside.
            cells.pop()
        _append(cells, seat, _CUBE_ACTIONS.get(value) or _turn(seat, value))
    elif node.keys() & {"AE", "AW", "AB"}:
        _set_board(cells, Position(_side(0, node.get("AW", [])), _side(1, node.get("AB", []))))
    elif "DI" in node:
        _append(cells, int(_first(node, "PL") == "B"), f"{_first(node, 'DI')}: ?")
    elif node.keys() & {"CV", "CP"}:
        _append(cells, 0, "set pos")


def _append(cells: list[Cell], seat: int, text: str) -> None:
    # A .mat file has no cell for the take of a beaver, and rows are numbered alike in both.
    after_beaver = text == "takes" and [cell.text for cell in cells[-2:]] == ["doubles"] * 2
    cells.append(Cell(cells[-1].row + (seat == 0 and not after_beaver) if cells else 1, text, seat))


def _turn(seat: int, value: str) -> str:
    if not (turn := _TURN.fullmatch(value)):
        return f"[{value.lower()}]"
    points = [_point(seat, letter) for letter in turn[2]]
    return f"{turn[1]}: " + " ".join(map("{}/{}".format, points[::2], points[1::2]))


def _point(seat: int, letter: str) -> int:
    """The letters a to x are White's points 1 to 24, y is the bar and z is off."""
    number = ord(letter) - ord("a") + 1
    return OFF if letter == "z" else BAR - number if seat and number != BAR else number


def _side(seat: int, letters: list[str]) -> tuple[int, ...]:
    return side_of(Counter(_point(seat, letter) for letter in letters if len(letter) == 1 and "a" <= letter <= "y"))


def _set_board(cells: list[Cell], board: Position) -> None:
    """An illegal play is entered as its roll, with any play or none, and then an edit of the board."""
    if cells and cells[-1].text[2:3] == ":":
        last = cells.pop()
        cells.append(last._replace(text=f"{last.text[:2]}: illegal play", boards=(board, board.flipped())))
    elif cells or board != BACKGAMMON.start:
        _append(cells, 0, "set pos")
