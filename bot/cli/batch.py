"""`--batch`: one JSON request a line in, and its answer on one line out, at once."""

import json
import sys
from collections.abc import Callable
from typing import Any


from bot.engine import Match, Refusal, Unreadable, parse_dice
from bot.formats import read_position
from bot.formats.positions import is_position
from bot.i18n.words import parse_variant

Request = dict[str, Any]


def read_arguments(game: str | None, position: str | None, dice: str | None, more: list[str] | None = None) -> Match:
    """The match that a command line's GAME POSITION DICE describe, or else a pasted position, in quotes or not."""
    whole = " ".join(word for word in (game, position, dice, *(more or ())) if word is not None)
    if game is not None and (more or is_position(game)):
        return read_position(None, whole)
    if game is None or position is None:
        raise Unreadable("Give a game, a position and the dice, or an XGID.")
    return read_position(parse_variant(game), position, None if dice is None else parse_dice(dice))


def require_dice(match: Match) -> Match:
    if match.game.dice is None:
        raise Unreadable("Give the dice too, such as 31.")
    return match


def serve(answer: Callable[[Match, Request], dict[str, object]]) -> None:
    """Answer every line of standard input. A bad one gets an error line, and the next is still served."""
    for line in sys.stdin.buffer:
        try:
            request = _request(line)
            match = read_position(parse_variant(request["game"]), request["position"], _dice(request.get("dice")))
            reply = answer(require_dice(match), request)
        except Refusal as refusal:
            reply = {"error": str(refusal)}
        print(json.dumps(reply), flush=True)


def _request(line: bytes) -> Request:
    try:
        request = json.loads(line.decode("utf-8-sig"))
    except (ValueError, RecursionError):
        raise Unreadable("That line is not JSON.") from None
    if not isinstance(request, dict) or not all(isinstance(request.get(key), str) for key in ("game", "position")):
        raise Unreadable("A request is an object with the texts “game” and “position”, and “dice”.")
    return request


def _dice(value: object) -> tuple[int, int] | None:
    match value:
        case None:
            return None
        case str():
            return parse_dice(value)
        case [first, second] if type(first) is type(second) is int:
            return first, second
    raise Unreadable("The dice are two whole numbers, such as [3, 1].")
