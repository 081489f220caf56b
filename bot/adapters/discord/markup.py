"""A screen as Discord's Markdown, buttons and attachments."""

import io
import re
from itertools import groupby
from typing import Any

import discord

from bot.i18n.direction import directed
from bot.i18n.text import Span, Style, Text
from bot.messaging.screen import Keyboard, Screen, Tone

_LONGEST_CONTENT = 2000
_LONGEST_LABEL = 80
_BUTTON_STYLES = {Tone.MAIN: 1, Tone.PLAIN: 2, Tone.GOOD: 3, Tone.GRAVE: 4}
_NOBODY = discord.AllowedMentions.none()

_INLINE_MARK = re.compile(r"[\\*_~|`]|(?<=\])\(|<(?=[^<>]*[@#:])")
# Headings, quotes and lists. Discord would renumber a list, and with it the ranks of a leaderboard.
_LINE_MARK = re.compile(r"^ *(?:(?=[#>]|-[ #])|\d+(?=\. ))", re.MULTILINE)
# A backslash does not stop a mention, an address or an emoji's name, but an invisible character inside does.
_LIVE_PART = re.compile(r"@(?=[\w!&])|:(?=//|\w+:)|\.(?=\w+/)")


def content(text: Text, *, notify: bool = False) -> str:
    """Markdown that shows the spans as they are. With `notify`, those who are mentioned are written as mentions."""
    parts = []
    for is_code, spans in groupby(directed(text), lambda span: span.style is Style.CODE):
        if is_code:
            parts.append(_code("".join(span.text for span in spans)))
        else:
            parts.append(_LINE_MARK.sub(lambda mark: f"{mark[0]}\\", "".join(_words(span, notify) for span in spans)))
    return "".join(parts)[:_LONGEST_CONTENT]


def _code(text: str) -> str:
    text = text.replace("`", "ˋ")
    return f"```\n{text}\n```" if "\n" in text else f"`{text}`"


def _words(span: Span, notify: bool) -> str:
    if notify and (user := _mentioned(span)):
        return f"<@{user}>"
    if span.moment is not None:
        return f"<t:{span.moment}:F>"
    if span.style is Style.LINK:
        return span.text
    text = _INLINE_MARK.sub(lambda mark: f"\\{mark[0]}", span.text)
    if span.style is Style.NAME:
        text = _LIVE_PART.sub(lambda part: f"{part[0]}\u200b", text)
    if span.style is Style.BOLD and (core := text.strip()):
        return text.replace(core, f"**{core}**", 1)
    return text


def _mentioned(span: Span) -> int | None:
    platform, _, user = (span.mention or "").partition(":")
    return int(user) if platform == "discord" else None


def notifies(screen: Screen) -> bool:
    """Whether the screen mentions someone, which only a new message does audibly."""
    return any(map(_mentioned, screen.text))


class _Buttons(discord.ui.View):
    """Buttons that the library never stores: presses are routed by their ids, so they outlive the process."""

    def __init__(self, rows: Keyboard) -> None:
        super().__init__(timeout=None)
        self._rows = rows
        self.stop()

    def to_components(self) -> list[dict[str, Any]]:
        return [
            {
                "type": 1,
                "components": [
                    {
                        "type": 2,
                        "style": _BUTTON_STYLES[button.tone],
                        "label": button.label[:_LONGEST_LABEL],
                        "custom_id": button.token,
                        "disabled": not button.enabled,
                    }
                    for button in row
                ],
            }
            for row in self._rows
            if row
        ]


class _File(discord.File):
    """An attachment whose buffer is freed as soon as it is sent."""

    def close(self) -> None:
        super().close()
        # The library leaves the buffer pointing at itself, so each picture would wait for the garbage collector.
        del self.fp.close


def _files(screen: Screen) -> list[discord.File]:
    files: list[discord.File] = []
    if screen.picture:
        files.append(_File(io.BytesIO(screen.picture.data), "board.jpg", description=screen.picture.alt))
    if screen.file:
        files.append(_File(io.BytesIO(screen.file.data), screen.file.name))
    return files


def new_message(screen: Screen) -> dict[str, Any]:
    """The library's arguments for sending a screen. They serve one request, which uses up their files."""
    users: list[discord.abc.Snowflake] = [discord.Object(user) for user in set(map(_mentioned, screen.text)) if user]
    arguments = {
        "content": content(screen.text, notify=True),
        "view": _Buttons(screen.directed_rows),
        "allowed_mentions": _NOBODY.merge(discord.AllowedMentions(users=users)) if users else _NOBODY,
        "suppress_embeds": True,
    }
    return arguments | {"files": files} if (files := _files(screen)) else arguments


def changed_message(screen: Screen) -> dict[str, Any]:
    """The library's arguments for an edit. Naming the attachments replaces the old picture instead of adding one."""
    arguments = {"content": content(screen.text), "view": _Buttons(screen.directed_rows), "allowed_mentions": _NOBODY}
    return arguments | {"attachments": files} if (files := _files(screen)) else arguments
