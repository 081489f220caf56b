"""What is said of an uploaded archive: its files that were not read, and how its reviews are getting on."""

from collections.abc import Sequence

from bot.engine import Refusal
from bot.engine.errors import excerpt
from bot.i18n.language import Language
from bot.i18n.text import Text, bold, joined, lines, user_text
from bot.messaging.screen import Button, Screen

from .progress import uploads_button
from .review import paged


def unread_screens(unread: Sequence[tuple[str, Refusal]], t: Language) -> list[Screen]:
    """Every such file with its reason, as many to a message as fit."""
    named = (joined(user_text(excerpt(name.rpartition("/")[2])), t.refusal(why), by=": ") for name, why in unread)
    return [Screen(page, private=True) for page in paged(lines(bold(t("Not read from the archive"))), named)]


def batch_screen(done: int, total: int, status: Text, owner: str, t: Language, *buttons: Button) -> Screen:
    count = t.text("Matches reviewed from the archive: {done} of {total}.", done=done, total=total)
    row = (*(uploads_button(owner, t) if done else ()), *buttons)
    return Screen(lines(count, status or None), (row,) if row else ())
