"""Finds, reads and writes XGIDs and GNU IDs. Seat 0 is XG's bottom player and GNU Backgammon's player 1."""

import re
from base64 import b64decode
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import NamedTuple

from bot.engine import BACKGAMMON, BAR, Cube, Game, Illegal, Match, Phase, Position, Refusal, Unreadable, Variant
from bot.engine.errors import N_
from bot.engine.match import HIGHEST_CUBE
from bot.engine.position import side_of
from bot.engine.variant import check_position

_XGID_LABEL = r"xgid\s?[=:]\s?"
_XGID_IN_TEXT = re.compile(rf"(?:{_XGID_LABEL}|(?<![-a-z]))([-a-p]{{26}}:[-0-9][-0-9a-z:]*)", re.IGNORECASE | re.ASCII)
_DAMAGED_XGID = re.compile(_XGID_LABEL, re.IGNORECASE)
_POSITION_ID = re.compile(r"(?<![A-Za-z0-9+/])[A-Za-z0-9+/]{14}(?![A-Za-z0-9+/])")
_MATCH_ID = r"([A-Za-z0-9+/]{12})(?![A-Za-z0-9+/])"
_MATCH_ID_AFTER = re.compile(rf"(?:[^:：]{{0,80}}[:：]\s*|\s+){_MATCH_ID}")
_MATCH_ID_BEFORE = re.compile(rf"(?<![A-Za-z0-9+/]){_MATCH_ID}(?:\s*:|\s[^:：]{{0,60}}[:：])\s*$")
_LOST_MATCH_ID = re.compile(r":\S|[^:：]{0,80}ID[^:：\n]{0,20}[:：]")
_LABEL = re.compile(r"(?:gnu ?(?:bg|backgammon)?\s*)?(?:(?:position[- ]?)?id)?\s*[:=]?\s*$", re.IGNORECASE)
_LABEL_REACH = 100
_OPENGAMMON_ID = re.compile(r"(?<![0-9a-p])[0-9a-p]{1,15}:[0-9a-p]{1,15}:[WBND?][0-9][NOTP](?![^\W_])")

_XGID = re.compile(
    r"(?P<board>[-a-p][-a-pA-P]{24}[-A-P]):(?P<cube>1[0-5]|[0-9]):(?P<owner>-1|0|1):(?P<turn>-1|1)"
    r":(?P<dice>[0-9]{2}|[DBR]):(?P<bottom>[0-9]{1,5}):(?P<top>[0-9]{1,5}):(?P<rules>[0-3]):(?P<length>[0-9]{1,5})"
    r"(?::[0-9]{1,2})?"
)
_SEATS = {"1": 0, "-1": 1}
_SIGNS = {0: 1, 1: -1, None: 0}
_PHASES = {"00": Phase.ROLL, "D": Phase.DOUBLED, "B": Phase.BEAVERED}
_MAX_CUBE = 10
_EXAMPLE = "XGID=-b----E-C---eE---c-e----B-:0:0:1:31:0:0:0:0:10"

MATCH_ID_FIELDS = {
    "cube": 4,
    "owner": 2,
    "mover": 1,
    "crawford": 1,
    "state": 3,
    "to_act": 1,
    "doubled": 1,
    "resignation": 2,
    "first_die": 3,
    "second_die": 3,
    "length": 15,
    "score_0": 15,
    "score_1": 15,
    "no_jacoby": 1,
}
"""The width in bits of each field of a GNU match ID, from the lowest bit up."""
CENTRED = 3
"""A match ID's owner of a cube that is in the middle."""

RACCOON = N_("That has a raccoon, which I do not play.")


class FoundId(NamedTuple):
    """An ID that has yet to be read, with the text before its label and after it."""

    read: Callable[[], Match]
    before: str
    after: str


def find_id(text: str) -> FoundId | None:
    """The first XGID in a paste, or else the first GNU ID, which says less.

    Labels come in every language, so IDs are known by their shape.
    """
    if xgid := _XGID_IN_TEXT.search(text):
        return FoundId(partial(read_xgid, xgid[1]), text[: xgid.start()], text[xgid.end() :])
    for candidate in _POSITION_ID.finditer(text):
        if _is_position_id(candidate[0]):
            return _with_match_id(candidate[0], text[: candidate.start()], text[candidate.end() :])
    if _OPENGAMMON_ID.search(text):
        return FoundId(_refuse_opengammon_id, "", "")
    return FoundId(partial(read_xgid, ""), "", "") if _DAMAGED_XGID.search(text) else None


def _refuse_opengammon_id() -> Match:
    """Programs disagree on whether its colour has just moved or is to move, so a reading might be the wrong side's."""
    raise Unreadable("That is an OpenGammon ID, which I do not read. Copy the position as an XGID instead.")


def damaged_gnu_id() -> Match:
    """Refuse a GNU ID that is not whole."""
    raise Unreadable("A GNU ID has 14 characters, and may go on with a colon and 12 more.")


def _is_position_id(position_id: str) -> bool:
    """Whether these 14 characters describe a board. An ordinary word has far too many bits set."""
    try:
        read_gnu_id(position_id, None)
    except Refusal:
        return False
    return True


def _with_match_id(position_id: str, before: str, after: str) -> FoundId:
    """A position ID together with the match ID that stands beside it, if one does."""
    match_id = None
    if (found := _MATCH_ID_AFTER.match(after)) and _is_match_id(found[1]):
        match_id, after = found[1], after[found.end() :]
    elif (found := _MATCH_ID_BEFORE.search(before, max(len(before) - _LABEL_REACH, 0))) and _is_match_id(found[1]):
        match_id, before = found[1], before[: found.start()]
    elif _LOST_MATCH_ID.match(after):
        return FoundId(damaged_gnu_id, "", "")
    return FoundId(
        partial(read_gnu_id, position_id, match_id),
        before[:-_LABEL_REACH] + _LABEL.sub("", before[-_LABEL_REACH:]),
        after,
    )


def _is_match_id(word: str) -> bool:
    """Whether these 12 characters end as a match ID does: in only the Jacoby bit and the top of a score."""
    return word[-1] in "ABCDEFGH" and not (word.isalpha() and word.isupper() and "AA" not in word)


def read_xgid(text: str) -> Match:
    """The match that an XGID describes. `text` is what follows `XGID=`."""
    found = _XGID.fullmatch(text)
    if not found:
        raise Unreadable("That XGID is damaged. A whole one looks like {example}.", example=_EXAMPLE)
    if found["dice"] == "R":
        raise Unreadable(RACCOON)
    board = found["board"]
    bottom = side_of({point: ord(letter) - ord("A") + 1 for point, letter in enumerate(board) if letter.isupper()})
    top = side_of({BAR - point: ord(letter) - ord("a") + 1 for point, letter in enumerate(board) if letter.islower()})
    mover = _SEATS[found["turn"]]
    phase = _PHASES.get(found["dice"], Phase.MOVE)
    dice = (int(found["dice"][0]), int(found["dice"][1])) if phase is Phase.MOVE else None
    cube = Cube(2 ** int(found["cube"]), _SEATS.get(found["owner"]))
    if phase is Phase.BEAVERED and cube.owner != 1 - mover:
        cube = cube.taken_by(1 - mover)
    rules = int(found["rules"])
    game = Game(
        Position(top, bottom) if mover else Position(bottom, top), mover, phase, dice, cube=cube, crawford=rules == 1
    )
    score = (int(found["bottom"]), int(found["top"]))
    return set_up(BACKGAMMON, game, int(found["length"]), score, jacoby=bool(rules & 1), beavers=bool(rules & 2))


def write_xgid(match: Match) -> str:
    """The XGID of a backgammon match, before any provisional steps."""
    game = match.game
    bottom, top = game.seen_by(0)[:2]
    board = ["-"] * (BAR + 1)
    for point in range(1, BAR + 1):
        if bottom[point]:
            board[point] = chr(ord("A") + bottom[point] - 1)
        if top[point]:
            board[BAR - point] = chr(ord("a") + top[point] - 1)
    dice = {phase: code for code, phase in _PHASES.items()}.get(game.phase) or "{}{}".format(*game.dice or (0, 0))
    cube = game.cube
    if game.phase is Phase.BEAVERED:
        # As with a double on offer, the cube is written as it stood before.
        cube = Cube(cube.value // 2, game.mover if cube.value > 2 else None)
    fields = (
        "".join(board),
        cube.value.bit_length() - 1,
        _SIGNS[cube.owner],
        _SIGNS[game.mover],
        dice,
        *match.score,
        int(game.crawford) if match.length else match.jacoby + 2 * match.beavers,
        match.length,
        _MAX_CUBE,
    )
    return "XGID=" + ":".join(map(str, fields))


def read_gnu_id(position_id: str, match_id: str | None) -> Match:
    """The match that a GNU ID describes. Without a match ID it is a single game with the cube in the middle.

    Both IDs must be Base64 of the right length.
    """
    points = f"{_base64_number(position_id + '=='):080b}"[::-1].split("0")
    if len(points) <= 2 * BAR or any(points[2 * BAR :]):
        raise Unreadable("That GNU position ID is damaged: it does not describe a board.")
    opponent, mover = (side_of(dict(enumerate(map(len, points[at : at + BAR]), 1))) for at in (0, BAR))
    field = dict.fromkeys(MATCH_ID_FIELDS, 0) | {"owner": CENTRED, "mover": 1, "no_jacoby": 1}
    if match_id:
        bits = _base64_number(match_id)
        for name, width in MATCH_ID_FIELDS.items():
            bits, field[name] = divmod(bits, 1 << width)
    dice = (field["first_die"], field["second_die"])
    seat, cube = 1 - field["mover"], Cube(2 ** field["cube"], {0: 1, 1: 0}.get(field["owner"]))
    phase = Phase.MOVE if any(dice) else Phase.ROLL
    if field["doubled"]:
        phase = Phase.BEAVERED if field["to_act"] == field["mover"] and cube.owner == 1 - seat else Phase.DOUBLED
    game = Game(
        Position(mover, opponent), seat, phase, dice if any(dice) else None, cube=cube, crawford=bool(field["crawford"])
    )
    score = (field["score_1"], field["score_0"])
    return set_up(BACKGAMMON, game, field["length"], score, jacoby=not field["no_jacoby"])


def _base64_number(text: str) -> int:
    return int.from_bytes(b64decode(text), "little")


def set_up(
    variant: Variant, game: Game, length: int, score: tuple[int, int], *, jacoby: bool = False, beavers: bool = False
) -> Match:
    """A match in the state that an ID or position text describes.

    Raises Illegal for a state that no match can be in. A rule that does not apply at this score is dropped.
    """
    check_position(variant, game.position)
    if game.dice and not all(1 <= die <= 6 for die in game.dice):
        raise Illegal("A die shows 1 to 6.")
    if length and max(score) >= length:
        raise Illegal("That score has already ended a match to {length}.", length=length)
    match_point = variant.has_cube and length > 1 and length - 1 in score
    game = replace(game, crawford=game.crawford and match_point)
    if game.phase is Phase.DOUBLED and (game.dice or game.crawford or game.cube.owner == 1 - game.mover):
        raise Illegal("That position has a double on offer which the rules do not allow.")
    if game.phase is Phase.BEAVERED and (game.dice or length or game.cube.value == 1):
        raise Illegal("That position has a beaver on offer which the rules do not allow.")
    return Match(
        variant,
        length,
        game,
        score,
        crawford_played=match_point,
        unlimited_cube=game.cube.value > HIGHEST_CUBE,
        jacoby=jacoby and not length,
        beavers=(beavers or game.phase is Phase.BEAVERED) and not length,
    )
