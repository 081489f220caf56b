"""Telegram's users, chats and messages, and their wire forms."""

import itertools
from collections import deque
from dataclasses import dataclass, field

from ..seen import Button, Message

BOT = {"id": 7000001, "is_bot": True, "first_name": "Rig", "username": "rig_bot"}
ANONYMOUS_ADMIN = {"id": 1087968824, "is_bot": True, "first_name": "Group", "username": "GroupAnonymousBot"}
CHANNEL_COURIER = {"id": 777000, "is_bot": False, "first_name": "Telegram"}
CHANNEL = {"id": -1000000000777, "type": "channel", "title": "News"}

_serial = itertools.count(5_000_000_001)


def new_id():
    return next(_serial)


def new_group_id(kind):
    return -new_id() - (0 if kind == "group" else 10**12)


@dataclass
class User:
    name: str
    display: str
    username: str | None
    locale: str = "en"
    admin: bool = False
    bot: bool = False
    started: bool = False
    """Has written to the bot, which cannot write first."""
    blocked: bool = False
    has_left: bool = False
    """Is no longer in any group."""
    id: int = field(default_factory=new_id)

    def wire(self):
        user = {"id": self.id, "is_bot": self.bot, "first_name": self.display, "language_code": self.locale}
        return user | ({"username": self.username} if self.username else {})


@dataclass
class Chat:
    name: str
    kind: str
    """private, group, supergroup, forum, or discussion: a supergroup that holds a channel's comments."""
    id: int
    user: User | None = None
    kicked: bool = False
    has_bot: bool = True
    shut: str = ""
    """The words with which every request is refused, for any other way of being shut out."""
    photos: bool = True
    bare_commands: bool = True
    """False once another bot has spoken last: under privacy mode only `/command@rig_bot` then arrives."""
    has_spoken: bool = True
    """False from the bot's joining until its first message, which has the same effect."""
    messages: dict = field(default_factory=dict)
    heard: dict = field(default_factory=dict)
    """Others' messages that can be replied to."""
    message_ids: itertools.count = field(default_factory=lambda: itertools.count(1))
    spent: deque = field(default_factory=deque)
    """When the latest sends and edits came."""
    unanswered: list = field(default_factory=list)

    def wire(self):
        if self.user:
            return {"id": self.id, "type": "private", "first_name": self.user.display}
        kind = "group" if self.kind == "group" else "supergroup"
        return {"id": self.id, "type": kind, "title": self.name} | ({"is_forum": True} if self.kind == "forum" else {})

    def details(self):
        gifts = ("unlimited_gifts", "limited_gifts", "unique_gifts", "premium_subscription", "gifts_from_channels")
        more = {"accent_color_id": 0, "max_reaction_count": 1, "accepted_gift_types": dict.fromkeys(gifts, False)}
        return self.wire() | more | ({"linked_chat_id": CHANNEL["id"]} if self.kind == "discussion" else {})

    def quotable(self, message_id):
        return self.messages[message_id].wire() if message_id in self.messages else self.heard.get(message_id)

    def make_reply(self, message, quoted):
        """Outside a forum's topics, a supergroup's replies form a thread under the first message of their chain."""
        message["reply_to_message"] = {key: value for key, value in quoted.items() if key != "reply_to_message"}
        if self.kind not in ("private", "group") and "is_topic_message" not in message:
            message["message_thread_id"] = quoted.get("message_thread_id", quoted["message_id"])

    def envelope(self, sender, now, topic=None, **fields):
        message = {"message_id": next(self.message_ids), "date": int(now), "chat": self.wire(), "from": sender}
        return message | ({"message_thread_id": topic, "is_topic_message": True} if topic else {}) | fields


@dataclass
class Post:
    """One of the bot's messages."""

    chat: str
    envelope: dict
    text: str = ""
    html: str = ""
    keyboard: list = field(default_factory=list)
    photo: tuple[str, bytes] | None = None
    document: tuple[str, bytes] | None = None
    pinged: list = field(default_factory=list)
    edits: int = 0
    inline_id: str | None = None

    @property
    def has_media(self):
        return bool(self.photo or self.document)

    def wire(self):
        message = self.envelope | {"caption" if self.has_media else "text": self.text}
        if self.keyboard:
            message["reply_markup"] = {"inline_keyboard": self.keyboard}
        if self.photo:
            sizes = [(90, 72), (320, 256), (800, 640), (1200, 960)]
            message["photo"] = [{"file_id": "p", "file_unique_id": "p", "width": w, "height": h} for w, h in sizes]
        if self.document:
            message["document"] = {"file_id": "d", "file_unique_id": "d", "file_name": self.document[0]}
        return message

    def snapshot(self):
        return Message(
            self.envelope["message_id"],
            self.chat,
            self.text,
            [[Button(b["text"], _data(b), style=b.get("style")) for b in row] for row in self.keyboard],
            image=self.photo and self.photo[1],
            files=dict(filter(None, [self.photo, self.document])),
            pinged=self.pinged,
            edits=self.edits,
            topic=self.envelope.get("message_thread_id"),
            raw={"post": self, "html": self.html},
        )


def _data(button):
    """What it sends, or the address that it opens."""
    if chosen := button.get("switch_inline_query_chosen_chat"):
        return chosen["query"]
    return button.get("callback_data") or button.get("url") or button["web_app"]["url"]
