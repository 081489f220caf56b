"""The bot's messages, as Discord keeps them."""

import re
from dataclasses import dataclass, field

from ..seen import Button, Message
from ..server import Refused
from .limits import check_message
from .world import BOT, LONG_AGO, Channel, snowflake

EPHEMERAL, LOADING = 1 << 6, 1 << 7


@dataclass
class Attachment:
    name: str
    data: bytes
    alt: str | None = None
    id: str = field(default_factory=snowflake)

    def wire(self, server):
        url = f"{server}/cdn/{self.id}/{self.name}"
        described = {"id": self.id, "filename": self.name, "size": len(self.data), "description": self.alt}
        return described | {"url": url, "proxy_url": url}


@dataclass(eq=False)
class Post:
    channel: Channel
    flags: int = 0
    interaction: object = None
    """The one whose token created it."""
    content: str = ""
    components: list = field(default_factory=list)
    attachments: list = field(default_factory=list)
    pinged: list = field(default_factory=list)
    edits: int = 0
    id: str = field(default_factory=snowflake)

    @property
    def only_for(self):
        return self.interaction.user.name if self.flags & EPHEMERAL else None

    def change(self, body, files):
        content = body.get("content", self.content) or ""
        components = body.get("components", self.components) or []
        # Files that the request does not list are dropped, unless it lists nothing at all.
        listed = {str(entry["id"]): entry for entry in body.get("attachments") or []}
        attachments = [old for old in self.attachments if "attachments" not in body or old.id in listed]
        attachments += [Attachment(*file, listed.get(index, {}).get("description")) for index, file in files.items()]
        check_message(content, components, attachments)
        if not (content or components or attachments or self.flags & LOADING):
            raise Refused(400, "Cannot send an empty message", 50006)
        self.content, self.components, self.attachments = content, components, attachments

    def notify(self, allowed, users_by_id):
        """Work out whom a new message pings."""
        if allowed is None:
            allowed = {"parse": ["users"] if self.interaction else ["users", "everyone"]}
        kinds, named = allowed.get("parse", []), set(map(str, allowed.get("users", [])))
        ids = dict.fromkeys(re.findall(r"<@!?(\d+)>", self.content))
        self.pinged = [users_by_id[id].name for id in ids if id in users_by_id and ("users" in kinds or id in named)]
        self.pinged += re.findall("@everyone|@here", self.content) if "everyone" in kinds else []

    def wire(self, server):
        return {
            "id": self.id,
            "channel_id": self.channel.id,
            "author": BOT,
            "type": 0,
            "flags": self.flags,
            "content": self.content,
            "components": self.components,
            "attachments": [attachment.wire(server) for attachment in self.attachments],
            "timestamp": LONG_AGO,
            "edited_timestamp": LONG_AGO if self.edits else None,
            "embeds": [],
            "mentions": [],
            "mention_roles": [],
            "mention_everyone": False,
            "pinned": False,
            "tts": False,
        }

    def snapshot(self):
        rows = [
            [Button(b["label"], b["custom_id"], b.get("disabled", False), b["style"]) for b in row["components"]]
            for row in self.components
        ]
        picture = next((a for a in reversed(self.attachments) if a.name.endswith((".jpg", ".png", ".gif"))), None)
        return Message(
            int(self.id),
            self.channel.name,
            self.content,
            rows,
            image=picture and picture.data,
            alt=picture and picture.alt,
            files={attachment.name: attachment.data for attachment in self.attachments},
            only_for=self.only_for,
            pinged=self.pinged,
            edits=self.edits,
            raw={"post": self, "attachments": len(self.attachments), "loading": bool(self.flags & LOADING)},
        )
