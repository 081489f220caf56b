"""What a user sees, in the same terms on both platforms."""

import time
from dataclasses import dataclass, field


@dataclass(frozen=True)
class Button:
    label: str
    data: str
    disabled: bool = False
    style: object = None


@dataclass
class Message:
    """One of the bot's messages at one moment."""

    id: int
    chat: str
    text: str
    rows: list[list[Button]]
    image: bytes | None = field(default=None, repr=False)
    alt: str | None = None
    files: dict[str, bytes] = field(default_factory=dict, repr=False)
    only_for: str | None = None
    pinged: list[str] = field(default_factory=list)
    edits: int = 0
    topic: int | None = None
    raw: dict = field(default_factory=dict, repr=False)

    @property
    def buttons(self):
        return [button for row in self.rows for button in row]

    def button(self, key):
        """The button with this label or data, or else the first whose label contains it. None if there is none."""
        if isinstance(key, Button):
            return key
        exact = (button for button in self.buttons if key in (button.label, button.data))
        return next(exact, None) or next((button for button in self.buttons if key in button.label), None)

    def find(self, key):
        if found := self.button(key):
            return found
        raise LookupError(f"no button {key!r} on\n{self}")

    def shows(self, *words):
        """Whether each of these is in the text or on a button."""
        return all(word in self.text or self.button(word) for word in words)

    def __str__(self):
        head = f"#{self.id} in {self.chat}" + (f" for {self.only_for}" if self.only_for else "")
        rows = [" ".join(f"({b.label})" if b.disabled else f"[{b.label}]" for b in row) for row in self.rows]
        return "\n".join([head + (" with a picture" if self.image else ""), self.text, *rows])


@dataclass
class Result:
    """The outcome of one action, which goes on filling in as the bot answers."""

    event: str = ""
    """The platform's id of a press or an interaction."""
    ack_seconds: float | None = None
    toast: str | None = None
    """A toast or alert on Telegram, an ephemeral reply on Discord."""
    alert: bool = False
    link: str | None = None
    callback_type: int | None = None
    choices: list[str] | None = None
    started: float = field(default_factory=time.monotonic, repr=False)

    @property
    def acknowledged(self):
        return self.ack_seconds is not None

    def acknowledge(self):
        if not self.acknowledged:
            self.ack_seconds = time.monotonic() - self.started
