"""Scans .sgf files into a score sheet. White is the first player."""

import re
from collections import Counter
from collections.abc import Iterator

from sgfmill import sgf_grammar

from bot.engine import BACKGAMMON, BAR, OFF, Position, Unreadable
from bot.engine.position import side_of

from .sheet import Cell, GameSheet, Sheet, append_cell

Node = dict[str, list[str]]

_START = re.compile(r"\(\s*+;[;\s]*+[A-Za-z]++\s*+\[")
_TURN = re.compile(r"([0-9]{2})((?:[a-z]{2}){0,4})")
_NUMBER = re.compile(r"(length|game|ws|bs):([0-9]{1,6})")
_RESULT = re.compile(r"([WB])\+([0-9]{1,9})")
_CUBE_ACTIONS = {"double": "doubles", "take": "takes", "drop": "drops"}
_KNOWN_RULES = {"", "crawford", "crawfordgame", "jacoby", "nocube", "standard", "backgammon"}
_COLOURS = "WB"


def sgf_start(text: str) -> int | None:
    """Where an .sgf file's first game begins. None if the text holds none."""
    found = _START.search(text)
    return found.start() if found else None


def scan_sgf(text: str) -> Sheet:
    """The sheet of an .sgf file's games. A game that is cut off or damaged is the last."""
    sheet = Sheet()
    for nodes, whole in _games(text.encode()):
        # A game's details may stand in any node, though the first is usual.
        root = {name: values for node in reversed(nodes) for name, values in node.items()}
        if _first(root, "GM") != "6" and whole:
            raise Unreadable("That .sgf file is of some other game than backgammon.")
        if len(nodes) < 2 and not whole:
            raise Unreadable(
                "That .sgf file is cut off or damaged at the start of game {game}.", game=len(sheet.games) + 1
            )
        numbers = (_NUMBER.fullmatch(value.lower().replace(" ", "")) for value in root.get("MI", []))
        info = {found[1]: int(found[2]) for found in numbers if found}
        if not sheet.games:
            sheet.length = info.get("length", 0)
            sheet.tags = _tags(root, sheet.length)
        game = GameSheet(info.get("game", len(sheet.games)) + 1, names=(_first(root, "PW"), _first(root, "PB")))
        game.score = (info.get("ws", 0), info.get("bs", 0))
        for node in nodes:
            _add(game.cells, node)
        row = game.cells[-1].row if game.cells else 1
        if not whole:
            del game.cells[-1:]
            game.cells.append(Cell(row, "…", None, maybe_cut_off=True))
        if result := _RESULT.match(_first(root, "RE")):
            game.cells.append(Cell(row, f"wins {result[2]} points", _COLOURS.index(result[1])))
        sheet.add(game)
    return sheet


def _games(data: bytes) -> Iterator[tuple[list[Node], bool]]:
    """Each game's main line, and whether its closing bracket was reached.

    This reads sgfmill's tokens, because its tree would give nothing of a file that is cut off.
    """
    tokens, end = sgf_grammar.tokenise(data)
    while tokens:
        whole = tokens.count(("D", b"(")) == tokens.count(("D", b")"))
        yield _main_line(tokens), whole
        tokens, end = sgf_grammar.tokenise(data, end) if whole else ([], end)


def _main_line(tokens: list[tuple[str, bytes]]) -> list[Node]:
    """The nodes up to the first closing bracket, which is the first variation at each fork."""
    nodes: list[Node] = []
    values: list[str] = []
    for kind, token in tokens:
        if kind == "V":
            values.append(sgf_grammar.simpletext_value(token).decode())
        elif kind == "I":
            values = nodes[-1].setdefault(token.decode(), [])
        elif token == b";":
            nodes.append({})
        elif token == b")":
            break
    return nodes


def _first(node: Node, name: str) -> str:
    """A property's first value, or an empty text."""
    return next(iter(node.get(name, [])), "").strip()


def _tags(root: Node, length: int) -> dict[str, str]:
    """The rules of `RU` and the starting layout of `SU`, as a .mat file's header would give them."""
    rules = [word.strip() for word in f"{_first(root, 'RU')}:{_first(root, 'SU')}".split(":")]
    rule = "crawford" if length else "jacoby"
    unknown = " ".join(word for word in rules if word.lower() not in _KNOWN_RULES)
    return {rule: "on" if rule in map(str.lower, rules) else "off", "variation": unknown}


def _add(cells: list[Cell], node: Node) -> None:
    """Add the cells for what one node sets up or plays."""
    if _sets_cube(node, at_start=not cells):
        append_cell(cells, 0, "set pos")
    if colour := next((colour for colour in _COLOURS if colour in node), None):
        seat, value = _COLOURS.index(colour), "".join(_first(node, colour).lower().split())
        if cells and cells[-1].text.endswith("?"):
            # The dice were set, and then played or set aside.
            cells.pop()
        append_cell(cells, seat, _CUBE_ACTIONS.get(value) or _turn(seat, value))
    elif node.keys() & {"AE", "AW", "AB"}:
        _set_board(cells, Position(_side(0, node.get("AW", [])), _side(1, node.get("AB", []))))
    elif "DI" in node:
        append_cell(cells, int(_first(node, "PL") == "B"), f"{_first(node, 'DI')}: ?")


def _sets_cube(node: Node, *, at_start: bool) -> bool:
    """Whether a node changes the cube. The standard names its owner in `CO`, and GNU Backgammon in `CP`."""
    value, owners = _first(node, "CV"), {_first(node, name).lower() for name in ("CO", "CP")}
    if at_start:
        return value not in ("", "1") or bool(owners & {"w", "b"})
    return bool(value or owners & {"w", "b", "c"})


def _turn(seat: int, value: str) -> str:
    """A roll and its play as a .mat file words them. Any other value is put in brackets, to be refused later."""
    if not (turn := _TURN.fullmatch(value)):
        return f"[{value}]"
    points = [_point(seat, letter) for letter in turn[2]]
    return f"{turn[1]}: " + " ".join(map("{}/{}".format, points[::2], points[1::2]))


def _point(seat: int, letter: str) -> int:
    """This seat's number for a letter. The letters a to x are White's points 1 to 24, y is the bar and z is off."""
    number = ord(letter) - ord("a") + 1
    return OFF if letter == "z" else BAR - number if seat and number != BAR else number


def _side(seat: int, letters: list[str]) -> tuple[int, ...]:
    return side_of(Counter(_point(seat, letter) for letter in letters if len(letter) == 1 and "a" <= letter <= "y"))


def _set_board(cells: list[Cell], board: Position) -> None:
    """Take an edit of the board as an illegal play if it follows a roll, and otherwise as a position set up."""
    if cells and cells[-1].text[2:3] == ":":
        last = cells.pop()
        cells.append(last._replace(text=f"{last.text[:2]}: illegal play", boards=(board, board.flipped())))
    elif cells or board != BACKGAMMON.start:
        append_cell(cells, 0, "set pos")
