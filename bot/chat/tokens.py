"""What a button carries: `1:verb:field:field`. Buttons stay in chats for ever, so a verb's fields never change."""

import hashlib
import re
from collections.abc import Collection
from dataclasses import dataclass
from typing import TypeVar

from bot.engine import Refusal

_FORMAT = "1"
_FIELDS = {"n": re.compile(r"[0-9]{1,12}"), "w": re.compile(r"[a-z0-9.-]{0,32}")}
_Choice = TypeVar("_Choice", bound=str)

VERBS: dict[str, "Verb"] = {}


@dataclass(frozen=True)
class Verb:
    code: str
    fields: str = ""
    """An n for each number, and a w for each word."""
    owned: bool = False
    """Whether it is a menu's, and so also carries whose menu that is."""
    on_board: bool = False
    """Whether it is under a match's own message. Its first field is then the match."""

    def __post_init__(self) -> None:
        if VERBS.setdefault(self.code, self) is not self:
            raise ValueError(f"there are two verbs called {self.code}")

    def __call__(self, *values: int | str) -> str:
        """The token. For a menu, the first value is the id of the player who opened it."""
        if self.owned:
            values = (_owner_tag(str(values[0])), *values[1:])
        return ":".join((_FORMAT, self.code, *(str(int(v) if isinstance(v, bool) else v) for v in values)))


def unknown_button() -> Refusal:
    return Refusal("I do not recognise that button. Send /board or /help for fresh ones.")


def parse(token: str, player: str) -> tuple[Verb, list[int | str]]:
    """The verb and its fields. Refuses a malformed token, and another player's menu."""
    version, _, rest = token.partition(":")
    code, *fields = rest.split(":")
    verb = VERBS.get(code)
    if version != _FORMAT or verb is None or len(fields) != len(verb.fields) + verb.owned:
        raise unknown_button()
    if verb.owned and fields.pop(0) != _owner_tag(player):
        raise Refusal("This menu belongs to someone else. Send the command yourself to get your own.")
    if not all(_FIELDS[kind].fullmatch(field) for kind, field in zip(verb.fields, fields, strict=True)):
        raise unknown_button()
    return verb, [int(field) if kind == "n" else field for kind, field in zip(verb.fields, fields, strict=True)]


def is_menu_of(token: str, player: str) -> bool:
    """Whether a token is of a menu that this player opened."""
    _, code, owner, *_ = (*token.split(":"), "", "")
    return code in VERBS and VERBS[code].owned and owner == _owner_tag(player)


def one_of(word: str, choices: Collection[_Choice]) -> _Choice:
    """A token's word, if it is one that a button could carry."""
    for choice in choices:
        if choice == word:
            return choice
    raise unknown_button()


def linked_number(payload: str) -> int:
    """The number that a link carries. Anyone can write one, so it grants nothing."""
    if not _FIELDS["n"].fullmatch(payload):
        raise Refusal("That link is damaged. Go back to the message that it came from, and press its button again.")
    return int(payload)


def _owner_tag(player: str) -> str:
    return hashlib.blake2s(player.encode(), digest_size=4).hexdigest()
