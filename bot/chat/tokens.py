"""What a button carries: `1:verb:field:field`. Buttons stay in chats for ever, so a verb's fields never change."""

import hashlib
import re
from collections.abc import Collection
from typing import NamedTuple, TypeVar

from bot.engine import Refusal

_FORMAT = "1"
_FIELDS = {"n": re.compile(r"[0-9]{1,12}"), "w": re.compile(r"[a-z0-9.-]{0,32}")}
_VERBS: dict[str, "Verb"] = {}
_Choice = TypeVar("_Choice", bound=str)


class Verb(NamedTuple):
    """`fields` has an n for each number and a w for each word. A menu's verb also carries whose menu it is."""

    code: str
    fields: str
    owned: bool

    def __call__(self, *values: int | str) -> str:
        """The token. For a menu, the first value is the id of the player who opened it."""
        if self.owned:
            values = (_owner_tag(str(values[0])), *values[1:])
        return ":".join((_FORMAT, self.code, *(str(int(v) if isinstance(v, bool) else v) for v in values)))


def _verb(code: str, fields: str = "", *, owned: bool = False) -> Verb:
    _VERBS[code] = Verb(code, fields, owned)
    return _VERBS[code]


# At the board: the match, the turn, and the move.
ROLL = _verb("roll", "nn")
DOUBLE = _verb("double", "nn")
TAKE = _verb("take", "nn")
PASS = _verb("pass", "nn")
STAKES = _verb("stakes", "n")
PICK = _verb("pick", "nnn")
STEP = _verb("step", "nnnn")
WHOLE = _verb("whole", "nnw")
UNDO = _verb("undo", "nnn")
DONE = _verb("done", "nn")
ANSWER = _verb("answer", "nnnn")
CLAIM = _verb("claim", "nn")
RETRY = _verb("retry", "n")
GO_PRIVATE = _verb("private", "n")
REMATCH = _verb("rematch", "n")
REVIEW = _verb("review", "n")

# On a challenge: the match, then its game, length and pace.
ACCEPT = _verb("accept", "nwnw")
TERMS = _verb("terms", "nwnw")
DECLINE = _verb("decline", "n")
WITHDRAW = _verb("withdraw", "n")

# Anyone may press these.
OPEN = _verb("open", "w")

MENU = _verb("menu", "wnw", owned=True)
BEGIN = _verb("begin", "wnww", owned=True)
RESIGN = _verb("resign", "nnnn", owned=True)
CONCEDE = _verb("concede", "n", owned=True)
DISMISS = _verb("dismiss", owned=True)
SWITCH = _verb("switch", "n", owned=True)
CANCEL_ASK = _verb("cancel-ask", "n", owned=True)
CANCEL = _verb("cancel", "n", owned=True)
LADDER = _verb("ladder", "wwnnw", owned=True)
STATS = _verb("stats", "www", owned=True)
RULES = _verb("rules", "wnw", owned=True)
SETTING = _verb("set", "nww", owned=True)
FORGET = _verb("forget", owned=True)
REVIEW_PAGE = _verb("page", "nnw", owned=True)
ANIMATE = _verb("animate", "n", owned=True)


def unknown_button() -> Refusal:
    return Refusal("I do not recognise that button. Send /board or /help for fresh ones.")


def parse(token: str, player: str) -> tuple[Verb, list[int | str]]:
    """The verb and its fields. Refuses a malformed token, and another player's menu."""
    version, _, rest = token.partition(":")
    code, *fields = rest.split(":")
    verb = _VERBS.get(code)
    if version != _FORMAT or verb is None or len(fields) != len(verb.fields) + verb.owned:
        raise unknown_button()
    if verb.owned and fields.pop(0) != _owner_tag(player):
        raise Refusal("This menu belongs to someone else. Send the command yourself to get your own.")
    if not all(_FIELDS[kind].fullmatch(field) for kind, field in zip(verb.fields, fields, strict=True)):
        raise unknown_button()
    return verb, [int(field) if kind == "n" else field for kind, field in zip(verb.fields, fields, strict=True)]


def one_of(word: str, choices: Collection[_Choice]) -> _Choice:
    """A token's word, if it is one that a button could carry."""
    for choice in choices:
        if choice == word:
            return choice
    raise unknown_button()


def _owner_tag(player: str) -> str:
    return hashlib.blake2s(player.encode(), digest_size=4).hexdigest()
