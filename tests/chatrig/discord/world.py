"""Discord's users and channels, and their wire forms."""

import itertools
import time
from dataclasses import dataclass, field

APPLICATION = "900000000000000001"
BOT = {"id": APPLICATION, "username": "rigbot", "discriminator": "0", "avatar": None, "bot": True}
PERMISSIONS = {"view": 1 << 10, "send": 1 << 11, "attach": 1 << 15, "commands": 1 << 31, "send_in_threads": 1 << 38}
PERMISSIONS["create_threads"] = 1 << 35
EVERYDAY = sum(PERMISSIONS.values())
ADMIN = (1 << 52) - 1
LONG_AGO = "2020-01-01T00:00:00+00:00"

_EPOCH = 1420070400000
_serial = itertools.count()


def snowflake():
    return str((int(time.time() * 1000) - _EPOCH) << 22 | next(_serial) % 2**22)


def made_at(id):
    return ((int(id) >> 22) + _EPOCH) / 1000


def member(user, permissions=EVERYDAY):
    plain = {"roles": [], "joined_at": LONG_AGO, "deaf": False, "mute": False, "flags": 0}
    return plain | {"user": user, "permissions": str(permissions)}


@dataclass
class User:
    name: str
    display: str
    locale: str = "en-US"
    admin: bool = False
    dms_open: bool = True
    shares_server: bool = True
    """Without one, the user sees none of the bot's commands, and cannot be written to."""
    bot: bool = False
    id: str = field(default_factory=snowflake)

    def wire(self):
        names = {"username": self.name, "global_name": self.display, "discriminator": "0"}
        return {"id": self.id, "avatar": None, "bot": self.bot} | names


@dataclass
class Channel:
    name: str
    guild: str | None = None
    parent: "Channel | None" = None
    """Makes this a thread."""
    recipient: User | None = None
    """Makes this a DM."""
    title: str | None = None
    """What the bot called a thread that it opened."""
    deny: frozenset = frozenset()
    """The permissions that the bot lacks."""
    locale: str | None = None
    """Only a Community server has one."""
    private: bool = False
    """A private thread, which hides from the bot until it has `joined`."""
    joined: bool = False
    old_edit_wait: float = 0
    """If set, the allowance for editing messages over an hour old is spent, for this long."""
    installer: User | None = None
    """Makes this a chat that the bot is not in, and names who has it on their account. With no guild it is a DM."""
    external_apps: bool = True
    """Without that permission, every answer there is ephemeral."""
    archived: bool = False
    locked: bool = False
    id: str = field(default_factory=snowflake)
    messages: dict = field(default_factory=dict)

    @property
    def bot_permissions(self):
        return EVERYDAY - sum(PERMISSIONS[name] for name in self.deny)

    @property
    def hidden(self):
        return self.private and not self.joined

    def wire(self):
        if self.installer and not self.guild:
            return {"id": self.id, "type": 1, "recipients": [self.installer.wire()]}
        if self.recipient:
            return {"id": self.id, "type": 1, "recipients": [self.recipient.wire()]}
        channel = {"id": self.id, "type": 0, "guild_id": self.guild, "name": self.name, "position": 0}
        if self.parent is None:
            return channel | {"permission_overwrites": []}
        state = {"archived": self.archived, "locked": self.locked, "auto_archive_duration": 1440}
        return channel | {
            "type": 12 if self.private else 11,
            "parent_id": self.parent.id,
            "owner_id": APPLICATION,
            "message_count": 0,
            "member_count": 1,
            "thread_metadata": state | {"archive_timestamp": LONG_AGO},
        }


def guild(guild_id, channels):
    channels = [
        channel for channel in channels if channel.guild == guild_id and not (channel.archived or channel.hidden)
    ]
    everyone = {"id": guild_id, "name": "@everyone", "permissions": str(EVERYDAY), "position": 0, "color": 0}
    return {
        "id": guild_id,
        "name": "Rig",
        "owner_id": "1",
        "unavailable": False,
        "member_count": 1,
        "preferred_locale": "en-US",
        "features": ["COMMUNITY"] if any(channel.locale for channel in channels) else [],
        "roles": [everyone],
        "members": [member(BOT)],
        "channels": [channel.wire() for channel in channels if not channel.parent],
        "threads": [channel.wire() for channel in channels if channel.parent],
    }
