"""Refusals: why something cannot be done, in words that can be translated."""


def N_(template: str) -> str:
    """Mark a text for the translation catalogue, to be translated where it is shown."""
    return template


class Refusal(Exception):
    """Why a request was refused and changed nothing. `template` is a catalogue key; a value may be a refusal."""

    def __init__(self, template: str, /, **values: object) -> None:
        super().__init__(template)
        self.template = template
        self.values = values

    def __str__(self) -> str:
        return self.template.format(**self.values)


class Unreadable(Refusal):
    """The text is not a position, a roll, a play or a match."""


class Illegal(Refusal):
    """The rules forbid it."""


class Ambiguous(Refusal):
    """The text fits more than one legal play."""


def excerpt(text: str, limit: int = 40) -> str:
    """A user's text, cut to one short printable line for quoting in a refusal."""
    line = "".join(letter if letter.isprintable() or letter == "\u200c" else " " for letter in text[: limit + 1])
    return line if len(line) <= limit else line[:limit] + "…"
