"""What users do and see on Discord."""

import json
import secrets

from aiohttp import web

from ..server import Refused, Rig, on_loop, read_form
from .gateway import Gateway
from .posts import Attachment
from .rest import AUTOCOMPLETE, COMMAND, PRESS, Interaction, Rest
from .world import ADMIN, APPLICATION, BOT, EVERYDAY, Channel, User, guild, member, snowflake

USER_OPTION, FILE_OPTION = 6, 11


class DiscordRig(Rig):
    """A request is named like `PATCH /channels/1/messages/2`."""

    name = "discord"
    token = "rig.discord.token"

    def __init__(self, deadline=3, **kwargs):
        """`deadline` is the time in seconds for the first answer to an interaction."""
        super().__init__(**kwargs)
        self.deadline, self.advised_shards = deadline, 1
        self.users, self.users_by_id, self.chats, self.chats_by_id, self.guilds = {}, {}, {}, {}, {}
        self.commands = []
        self.application = {}
        """Settings of the Developer Portal."""
        self.gateway, self._rest, self._uploads = Gateway(self), Rest(self), {}

    @property
    def env(self):
        api = f"{self.url}/api/v10"
        return {"DISCORD_TOKEN": self.token, "DISCORD_API_BASE": api, "DISCORD_GATEWAY_URL": self.gateway.url}

    @on_loop
    def user(self, name, **settings):
        """Create or change a user. See `User`."""
        if name not in self.users:
            user = self.users[name] = User(name, name)
            self.users_by_id[user.id] = user
        vars(self.users[name]).update(settings)
        return self.users[name]

    @on_loop
    def chat(self, name, server="main", thread_of=None, **settings):
        """Create or change a channel, a thread or a DM. See `Channel`."""
        if name not in self.chats:
            if name.startswith("dm:"):
                self._add(Channel(name, recipient=self.user(name[3:])))
            elif thread_of:
                parent = self.chat(thread_of)
                if not (thread := self._add(Channel(name, parent.guild, parent, **settings))).hidden:
                    self.gateway.emit("THREAD_CREATE", thread.wire())
            elif server in self.guilds:
                self.gateway.emit("CHANNEL_CREATE", self._add(Channel(name, self.guilds[server])).wire())
            else:
                self.guilds[server] = snowflake()
                first = self._add(Channel(name, self.guilds[server], **settings))
                self.gateway.emit("GUILD_CREATE", guild(self.guilds[server], [first]))
        vars(self.chats[name]).update(settings)
        return self.chats[name]

    @on_loop
    def visited(self, name, installer, server=False, **settings):
        """Create a DM between people, or a channel of a server that lacks the bot."""
        return self._add(Channel(name, snowflake() if server else None, installer=self.user(installer), **settings))

    @on_loop
    def threads(self, chat):
        """Those that the bot has opened in a channel, oldest first."""
        return [each for each in self.chats.values() if each.title and each.parent.name == chat]

    def _add(self, channel):
        self.chats[channel.name] = self.chats_by_id[channel.id] = channel
        return channel

    def command(self, user, chat, name, /, wait=True, **options):
        """Run a slash command. A user option takes a name, and a file option a pair of a name and bytes."""
        return self.answered(self._command(COMMAND, user, chat, name, options), wait)

    def autocomplete(self, user, chat, name, /, **option):
        """The suggestions for one half-typed option."""
        return self.answered(self._command(AUTOCOMPLETE, user, chat, name, option)).choices

    def press(self, user, message, button, wait=True, data=None):
        """Press a button of a snapshot. `data` replaces its id."""
        button = message.find(button)
        if button.disabled or message.only_for not in (None, user):
            raise ValueError(f"{user} cannot press {button}")
        pressed = {"custom_id": data or button.data, "component_type": 2}
        return self.answered(self._interact(PRESS, user, message.chat, pressed, message.raw["post"]), wait)

    @on_loop
    def messages(self, chat, as_user=None):
        """The bot's messages, oldest first, with that user's ephemeral ones."""
        return [post.snapshot() for post in self.chat(chat).messages.values() if post.only_for in (None, as_user)]

    @on_loop
    def delete(self, message):
        """A moderator deletes the message."""
        del self.chats[message.chat].messages[str(message.id)]

    @on_loop
    def delete_channel(self, chat):
        channel = self.chats_by_id.pop(self.chats.pop(chat).id)
        self.gateway.emit("THREAD_DELETE" if channel.parent else "CHANNEL_DELETE", channel.wire())

    @on_loop
    def mention_bot(self, chat):
        """That adds it to a private thread."""
        if (thread := self.chats[chat]).hidden:
            thread.joined = True
            self.gateway.emit("THREAD_CREATE", thread.wire())

    @on_loop
    def drop_gateway(self, code=4000):
        self.gateway.drop(code)

    @on_loop
    def repeat(self):
        """Deliver the last interaction again."""
        self.gateway.emit("INTERACTION_CREATE", self._last_interaction)

    @on_loop
    def _command(self, kind, user, chat, name, options):
        installer = self.chat(chat).installer
        if not (installer or self.user(user).shares_server):
            raise ValueError(f"{user} shares no server with the bot, and so sees none of its commands")
        spec = {spec["name"]: spec for spec in self.commands}[name]
        if installer and not (installer.name == user and 1 in spec["integration_types"] and 2 in spec["contexts"]):
            raise ValueError(f"{user} does not see /{name} in {chat}")
        declared = {option["name"]: option for option in spec["options"]}
        if missing := [key for key, option in declared.items() if option.get("required") and key not in options]:
            raise ValueError(f"required options missing: {missing}")
        resolved = {"users": {}, "attachments": {}}
        given = [self._option(kind, declared[key], value, resolved) for key, value in options.items()]
        data = {"id": spec["id"], "name": name, "type": 1, "options": given, "resolved": resolved}
        return self._interact(kind, user, chat, data)

    def _option(self, kind, option, value, resolved):
        if option["type"] == USER_OPTION:
            named = BOT if value == BOT["username"] else self.user(value).wire()
            value = named["id"]
            resolved["users"][value] = named
        elif option["type"] == FILE_OPTION:
            upload = Attachment(*value)
            value = upload.id
            self._uploads[value], resolved["attachments"][value] = upload, upload.wire(self.url)
        elif option.get("choices") and value not in [choice["value"] for choice in option["choices"]]:
            raise ValueError(f"{value!r} is not a choice of {option['name']}")
        if kind == AUTOCOMPLETE and not option.get("autocomplete"):
            raise ValueError(f"{option['name']} has no autocomplete")
        return {"name": option["name"], "type": option["type"], "value": value, "focused": kind == AUTOCOMPLETE}

    @on_loop
    def _interact(self, kind, user_name, chat, data, source=None):
        user, channel, token = self.user(user_name), self.chat(chat), secrets.token_hex(100)
        interaction = self._rest.interactions[token] = Interaction(kind, user, channel, self.advanced, source)
        event = {
            "id": interaction.id,
            "application_id": APPLICATION,
            "type": kind,
            "token": token,
            "version": 1,
            "data": data,
            "locale": user.locale,
            "channel": channel.wire(),
            "channel_id": channel.id,
            "context": 0 if channel.guild else 1,
            "app_permissions": str(channel.bot_permissions),
            "attachment_size_limit": 10 * 2**20,
            "authorizing_integration_owners": {"0": channel.guild or "0"},
        }
        if channel.guild:
            event["member"] = member(user.wire(), ADMIN if user.admin else EVERYDAY)
            event |= {"guild_id": channel.guild, "guild_locale": channel.locale or "en-US"}
        else:
            event["user"] = user.wire()
        if channel.installer:
            event |= {
                "context": 0 if channel.guild else 2,
                "authorizing_integration_owners": {"1": channel.installer.id},
            }
        if source:
            event["message"] = source.wire(self.url)
        self._last_interaction, interaction.result.event = event, interaction.id
        self.gateway.emit("INTERACTION_CREATE", event)
        return interaction.result

    def routes(self):
        return [
            web.get("/gateway", self.gateway.connect),
            web.get("/cdn/{id}/{name}", self._download),
            web.route("*", "/api/v10/{path:.*}", self._request),
        ]

    def accept(self, value):
        if isinstance(value, bytes):
            return web.Response(body=value)
        return web.Response(status=204) if value is None else _json(value)

    def refuse(self, refusal):
        return _json({"message": refusal.text, "code": refusal.code} | refusal.details, refusal.status)

    async def _download(self, request):
        async def handler():
            return self._uploads[request.match_info["id"]].data

        return await self.serve("GET /cdn", None, handler)

    async def _request(self, request):
        body, files, path = {}, {}, request.rel_url.raw_path.removeprefix("/api/v10")
        if request.content_type.startswith("multipart"):
            form = await read_form(request)
            body = json.loads(form.pop("payload_json"))
            files = {field.removeprefix("files[").removesuffix("]"): file for field, file in form.items()}
        elif request.can_read_body:
            body = await request.json()

        async def handler():
            by_token = path.startswith(("/interactions", "/webhooks"))
            if not by_token and request.headers.get("Authorization") != f"Bot {self.token}":
                raise Refused(401, "401: Unauthorized")
            return self._rest.route(request.method, path, body, files, request.query)

        return await self.serve(f"{request.method} {path}", body, handler)


def _json(value, status=200):
    # discord.py reads a body only if its type is exactly this, and waits out a 429 only if Via is set.
    headers = {"Content-Type": "application/json", "Via": "1.1 rig"}
    return web.Response(body=json.dumps(value).encode(), status=status, headers=headers)
