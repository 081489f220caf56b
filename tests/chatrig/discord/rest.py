"""The REST routes: channels, interaction callbacks and their webhooks."""

from dataclasses import dataclass, field

from ..seen import Result
from ..server import Refused
from .limits import check_choices, check_commands, need
from .posts import EPHEMERAL, LOADING, Post
from .world import APPLICATION, BOT, Channel, User, made_at, member, snowflake

COMMAND, PRESS, AUTOCOMPLETE = 2, 3, 4
MESSAGE, THINKING, ACKNOWLEDGE, UPDATE, CHOICES = 4, 5, 6, 7, 8


@dataclass(eq=False)
class Interaction:
    kind: int
    user: User
    channel: Channel
    at: float
    source: Post | None = None
    original: Post | None = None
    follow_ups: int = 0
    result: Result = field(default_factory=Result)
    id: str = field(default_factory=snowflake)


class Rest:
    def __init__(self, rig):
        self.rig = rig
        self.interactions = {}

    def route(self, method, path, body, files, query):
        rig = self.rig
        match method, path.strip("/").split("/"):
            case "POST", ["interactions", _, token, "callback"]:
                return self._callback(self.interactions.get(token), body["type"], body.get("data") or {}, files)
            case "POST", ["webhooks", _, token]:
                return self._follow_up(self._acknowledged(token), body, files)
            case _, ["webhooks", _, token, "messages", message]:
                interaction = self._acknowledged(token)
                post = interaction.original if message == "@original" else interaction.channel.messages.get(message)
                reached = post and (message == "@original" or post.interaction is interaction)
                return self._touch(method, post if reached else None, body, files)
            case "POST", ["channels", channel, "messages"]:
                return self._send(self._reach(channel, files), body, files)
            case "GET", ["channels", channel]:
                return self._reach(channel, None).wire()
            case "POST", ["channels", channel, "threads"]:
                return self._open_thread(self._reach(channel, None), body)
            case "PATCH" | "DELETE", ["channels", channel_id, "messages", message]:
                channel = self._reach(channel_id, files)
                if method == "PATCH" and channel.archived:
                    raise Refused(400, "Thread is archived", 50083)
                if method == "PATCH" and channel.old_edit_wait and rig.now() - made_at(message) > 3600:
                    why = "Maximum number of edits to messages older than 1 hour reached."
                    raise Refused(429, why, 30046, retry_after=channel.old_edit_wait)
                post = channel.messages.get(message)
                return self._touch(method, post if post and not post.only_for else None, body, files)
            case "POST", ["users", "@me", "channels"]:
                return rig.chat("dm:" + rig.users_by_id[str(body["recipient_id"])].name).wire()
            case "GET", ["guilds", _, "members", user]:
                if not rig.users_by_id[user].shares_server:
                    raise Refused(404, "Unknown Member", 10007)
                return member(rig.users_by_id[user].wire())
            case "GET", ["users", "@me"]:
                return BOT
            case "GET", ["oauth2", "applications", "@me"]:
                about = {"id": APPLICATION, "name": "rigbot", "description": "", "icon": None, "verify_key": "0"}
                return about | {"bot_public": True, "bot_require_code_grant": False, "owner": BOT} | rig.application
            case "GET", ["gateway", "bot"]:
                limit = rig.gateway.session_start_limit()
                return {"url": rig.gateway.url, "shards": rig.advised_shards, "session_start_limit": limit}
            case "PUT", ["applications", _, "commands"]:
                check_commands(body)
                installs = rig.application.get("integration_types_config", {"0": {}})
                need(
                    all(str(kind) in installs for spec in body for kind in spec.get("integration_types", ())),
                    "an install",
                )
                entry_points = [[spec for spec in each if spec.get("type") == 4] for each in (rig.commands, body)]
                if entry_points[0] and not any(spec.get("handler") for spec in entry_points[1]):
                    raise Refused(400, "You cannot remove this app's Entry Point command in a bulk update", code=50240)
                rig.commands = [spec | {"id": snowflake(), "application_id": APPLICATION} for spec in body]
                return rig.commands
            case "GET", ["applications", _, "commands"]:
                hidden = () if query.get("with_localizations") else ("name_localizations", "description_localizations")
                return [{key: spec[key] for key in spec if key not in hidden} for spec in rig.commands]
        raise NotImplementedError(f"{method} {path}")

    def _reach(self, channel_id, files):
        channel = self.rig.chats_by_id.get(channel_id)
        if channel is None:
            raise Refused(404, "Unknown Channel", 10003)
        if "view" in channel.deny or channel.hidden or channel.installer:
            raise Refused(403, "Missing Access", 50001)
        if files and "attach" in channel.deny:
            raise Refused(403, "Missing Permissions", 50013)
        return channel

    def _open_thread(self, channel, body):
        if channel.parent or channel.recipient:
            raise Refused(400, "Cannot execute action on this channel type", 50024)
        if "create_threads" in channel.deny:
            raise Refused(403, "Missing Permissions", 50013)
        need(1 <= len(body["name"]) <= 100 and body["type"] == 11, "a thread's name or type")
        need(body["auto_archive_duration"] in (60, 1440, 4320, 10080), "a thread's archive duration")
        name = f"{channel.name}/{len(self.rig.threads(channel.name)) + 1}"
        return self.rig.chat(name, thread_of=channel.name, title=body["name"], deny=channel.deny).wire()

    def _send(self, channel, body, files):
        if ("send_in_threads" if channel.parent else "send") in channel.deny:
            raise Refused(403, "Missing Permissions", 50013)
        if channel.recipient and not channel.recipient.dms_open:
            raise Refused(403, "Cannot send messages to this user", 50007)
        if channel.recipient and not channel.recipient.shares_server:
            raise Refused(403, "Cannot send messages to this user due to having no mutual guilds", 50278)
        if channel.locked:
            raise Refused(403, "Thread is locked", 160005)
        channel.archived = False
        return self._create(channel, body, files).wire(self.rig.url)

    def _callback(self, interaction, kind, data, files):
        if interaction and interaction.result.callback_type:
            raise Refused(400, "Interaction has already been acknowledged.", 40060)
        if not interaction or self.rig.advanced - interaction.at > self.rig.deadline:
            raise Refused(404, "Unknown interaction", 10062)
        need((kind == CHOICES) == (interaction.kind == AUTOCOMPLETE), f"callback type {kind}")
        post = None
        if kind in (MESSAGE, THINKING):
            data = data if kind == MESSAGE else {"flags": data.get("flags", 0) | LOADING}
            post = self._create(interaction.channel, data, files, interaction)
        elif kind in (ACKNOWLEDGE, UPDATE):
            post = interaction.source
            need(post, "no message to update")
            if kind == UPDATE:
                self._touch("PATCH", post, data, files)
        else:
            check_choices(data["choices"])
            interaction.result.choices = [choice["value"] for choice in data["choices"]]
        interaction.original, interaction.result.callback_type = post, kind
        interaction.result.acknowledge()
        about = {"id": interaction.id, "type": interaction.kind} | ({"response_message_id": post.id} if post else {})
        about["response_message_ephemeral"] = bool(post and post.only_for)
        shown = {"message": post.wire(self.rig.url)} if kind in (MESSAGE, UPDATE) else {}
        return {"interaction": about, "resource": {"type": kind} | shown}

    def _acknowledged(self, token):
        interaction = self.interactions.get(token)
        if not interaction or self.rig.advanced - interaction.at > 15 * 60:
            raise Refused(401, "Invalid Webhook Token", 50027)
        if not interaction.result.callback_type:
            raise Refused(404, "Unknown Webhook", 10015)
        return interaction

    def _follow_up(self, interaction, body, files):
        if interaction.original and interaction.original.flags & LOADING:
            return self._touch("PATCH", interaction.original, body, files)
        interaction.follow_ups += 1
        if interaction.channel.installer and interaction.follow_ups > 5:
            raise Refused(400, "This interaction has hit the maximum number of follow up messages", 40094)
        return self._create(interaction.channel, body, files, interaction).wire(self.rig.url)

    def _create(self, channel, body, files, interaction=None):
        post = Post(channel, (body.get("flags") or 0) & ~(0 if interaction else EPHEMERAL), interaction)
        post.flags |= 0 if channel.external_apps else EPHEMERAL
        post.change(body, files)
        if not post.only_for:
            post.notify(body.get("allowed_mentions"), self.rig.users_by_id)
            if APPLICATION in map(str, (body.get("allowed_mentions") or {}).get("users", ())):
                self.rig.mention_bot(channel.name)
        channel.messages[post.id] = post
        self._shown(post)
        return post

    def _touch(self, method, post, body, files):
        if post is None or post.id not in post.channel.messages:
            raise Refused(404, "Unknown Message", 10008)
        if method == "DELETE":
            del post.channel.messages[post.id]
            return None
        post.change(body, files)
        post.flags &= ~LOADING
        post.edits += 1
        self._shown(post)
        return post.wire(self.rig.url)

    def _shown(self, post):
        if post.only_for and post.content:
            post.interaction.result.toast = post.content
        self.rig.announce(post.snapshot())
