"""The documented limits on text, keyboards and photos."""

import io
import re
from html.parser import HTMLParser

from PIL import Image

from ..server import Refused

TAGS = {"b", "strong", "i", "em", "u", "s", "a", "code", "pre", "blockquote", "tg-spoiler"}


def need(condition, why):
    if not condition:
        raise Refused(400, f"Bad Request: {why}")


def units(text):
    return len(text.encode("utf-16-le")) // 2


class Html(HTMLParser):
    """The `text` of a message, and the ids in its `mentions`."""

    def __init__(self, source):
        super().__init__()
        self.text, self.mentions, self._open = "", [], []
        need("<" not in re.sub(r"</?[a-zA-Z][^<>]*>", "", source), "can't parse entities: stray <")
        self.feed(source)
        self.close()
        need(not self._open, "can't parse entities: Can't find end tag")

    def handle_starttag(self, tag, attrs):
        need(tag in TAGS, f'can\'t parse entities: Unsupported start tag "{tag}"')
        self._open.append(tag)
        self.mentions += map(int, re.findall(r"^tg://user\?id=(\d+)", dict(attrs).get("href") or ""))

    def handle_endtag(self, tag):
        need(self._open and self._open.pop() == tag, "can't parse entities: Unmatched end tag")

    def handle_data(self, data):
        self.text += data


def check_text(text, is_caption):
    need(is_caption or text, "message text is empty")
    need(units(text) <= (1024 if is_caption else 4096), "message is too long")


def checked_keyboard(markup, private=True):
    rows = [row for row in (markup or {}).get("inline_keyboard", []) if row]
    need(sum(map(len, rows)) <= 100 and all(len(row) <= 8 for row in rows), "reply markup is too long")
    for button in (button for row in rows for button in row):
        need(button.get("text"), "text must be non-empty")
        need(
            len(button.keys() & {"callback_data", "url", "web_app", "switch_inline_query_chosen_chat"}) == 1,
            "BUTTON_TYPE_INVALID",
        )
        need(1 <= len(button.get("callback_data", "-").encode()) <= 64, "BUTTON_DATA_INVALID")
        need(button.get("url", "https://").startswith("https://"), "BUTTON_URL_INVALID")
        if app := button.get("web_app"):
            need(private, "BUTTON_TYPE_INVALID")
            why = f"inline keyboard button Web App URL '{app['url']}' is invalid: Only HTTPS links are allowed"
            need(app["url"].startswith("https://"), why)
        need(button.get("style") in (None, "primary", "success", "danger"), "invalid button style")
    return rows


def check_photo(data):
    try:
        size = Image.open(io.BytesIO(data)).size
    except OSError:
        need(False, "IMAGE_PROCESS_FAILED")
    need(sum(size) <= 10000 and max(size) <= 20 * min(size), "PHOTO_INVALID_DIMENSIONS")
    need(len(data) <= 10 * 2**20, "file is too big")


def check_commands(commands):
    valid = all(re.fullmatch("[a-z0-9_]{1,32}", c["command"]) and 1 <= len(c["description"]) <= 256 for c in commands)
    need(valid and len(commands) <= 100, "BOT_COMMAND_INVALID")
