"""What users do and see on Telegram."""

import asyncio
import json
import re
from contextlib import suppress

from aiohttp import web

from ..seen import Message, Result
from ..server import Refused, Rig, on_loop, read_form
from .limits import units
from .methods import Methods
from .updates import Updates
from .world import ANONYMOUS_ADMIN, BOT, CHANNEL, CHANNEL_COURIER, Chat, User, new_group_id, new_id

TEXT_PARAMETERS = {"text", "caption", "callback_query_id", "file_id"}


class TelegramRig(Rig):
    """A request is named by its method, like `editMessageMedia`. Groups are under privacy mode."""

    name = "telegram"
    token = "7000001:rig-telegram-token"

    def __init__(self, group_limit=20, private_limit=60, overall_limit=None, **kwargs):
        """A limit is a chat's sends and edits in any one minute, or None. The overall one is the bot's in a second."""
        super().__init__(**kwargs)
        self.group_limit, self.private_limit, self.overall_limit = group_limit, private_limit, overall_limit
        self.users, self.users_by_id, self.chats, self.chats_by_id = {}, {}, {}, {}
        self.has_main_web_app = False
        self.inline_mode = self.guest_mode = False
        self.menu_button = {"type": "commands"}
        self.commands = {}
        """The command list of each language."""
        self.updates, self._methods = Updates(self), Methods(self)
        self.inline = self._methods.inline

    @property
    def env(self):
        addresses = {"TELEGRAM_BASE_URL": f"{self.url}/bot", "TELEGRAM_BASE_FILE_URL": f"{self.url}/file/bot"}
        return {"TELEGRAM_TOKEN": self.token} | addresses

    @on_loop
    def user(self, name, **settings):
        """Create or change a user. See `User`."""
        if name not in self.users:
            user = self.users[name] = User(name, name, name)
            self.users_by_id[user.id] = user
        vars(self.users[name]).update(settings)
        return self.users[name]

    @on_loop
    def chat(self, name, kind="supergroup", **settings):
        """Create or change a chat. See `Chat`."""
        if name not in self.chats:
            user = self.user(name[3:]) if name.startswith("dm:") else None
            chat = Chat(name, "private", user.id, user) if user else Chat(name, kind, new_group_id(kind))
            self.chats[name] = self.chats_by_id[chat.id] = chat
        vars(self.chats[name]).update(settings)
        return self.chats[name]

    def say(self, user, chat, text, wait=True, **how):
        """Send a message; the bot's next send or edit there counts as its answer. See `_message`."""
        return self.answered(self._say(user, chat, text, **how), wait)

    def command(self, user, chat, name, /, wait=True, **options):
        """Type a command with the options that Discord would name."""
        file = options.pop("file", None)
        words = [f"@{value}" if key in ("opponent", "player") else str(value) for key, value in options.items()]
        return self.say(user, chat, " ".join([f"/{name}", *words]), wait, document=file)

    def type_inline(self, user, chat, text=""):
        """Type the bot's name and this text. The answer's `choices` are the results, and its `toast` their heading."""
        return self.answered(on_loop(lambda rig: rig.inline.ask(rig.user(user), rig.chat(chat), text))(self))

    @on_loop
    def choose(self, chat, result):
        """Send one of those results."""
        return self.inline.send(self.chat(chat), result).snapshot()

    def mention_guest(self, user, chat, text, **how):
        """Send a message that names the bot in a chat that it is not in. Returns its answer."""

        def send(rig):
            return rig.inline.mention(rig._message(user, rig.chat(chat), text, **how), rig.chat(chat))

        self.answered(on_loop(send)(self))
        return self.messages(chat)[-1]

    @on_loop
    def forward(self, message, chat):
        """Copy a card with its buttons. Telegram is said to drop such buttons, which is not to be relied on."""
        return self.inline.place(self.chat(chat), message.raw["post"]).snapshot()

    def press(self, user, message, button, wait=True, data=None):
        """Press a button of a snapshot. `data` replaces its callback data."""
        return self.answered(self._press(user, message, data or message.find(button).data), wait)

    @on_loop
    def messages(self, chat, as_user=None):
        """The bot's messages, oldest first."""
        return [post.snapshot() for post in self.chat(chat).messages.values()]

    @on_loop
    def delete(self, message):
        """An admin deletes the message. The bot is not told."""
        del self.chats[message.chat].messages[message.id]

    @on_loop
    def edit_command(self, user, chat, text):
        """A user edits a message, and the update arrives even if the bot did not ask for such."""
        edited = self._message(user, self.chat(chat), text) | {"edit_date": int(self.now())}
        self.updates.push("edited_message", edited, even_if_unwanted=True)

    @on_loop
    def channel_post(self, chat_name, text="News"):
        """A channel's post is forwarded to its discussion group. Returns the id under which its comments stand."""
        chat = self.chat(chat_name, "discussion")
        copy = chat.envelope(CHANNEL_COURIER, self.now(), text=text, sender_chat=CHANNEL, is_automatic_forward=True)
        chat.heard[copy["message_id"]] = copy
        self.updates.push("message", copy)
        return copy["message_id"]

    @on_loop
    def repeat(self):
        """Deliver the last update again."""
        self.updates.repeat()

    @on_loop
    def push(self, kind, payload):
        self.updates.push(kind, payload)

    @on_loop
    def end_poll(self):
        return self.updates.end_poll()

    @on_loop
    def second_poller(self):
        """Another program polls once with the same token."""
        self.updates.evict_poller()

    @on_loop
    def remove_bot(self, user, chat_name):
        """A user blocks the bot in their private chat, or kicks it from a group."""
        chat = self.chat(chat_name)
        if chat.user:
            chat.user.blocked = True
        else:
            chat.kicked = True
        self._change_membership(user, chat, {"status": "member"}, {"status": "kicked", "until_date": 0})

    @on_loop
    def add_bot(self, user, chat_name):
        """A user adds the bot to a group, or unblocks it. Until it speaks in a group, bare commands do not reach it."""
        chat = self.chat(chat_name, kicked=False, has_spoken=False)
        self._change_membership(user, chat, {"status": "left"}, {"status": "member"})

    def _change_membership(self, user, chat, old, new):
        change = {"chat": chat.wire(), "from": self.user(user).wire(), "date": int(self.now())}
        members = {"old_chat_member": old | {"user": BOT}, "new_chat_member": new | {"user": BOT}}
        self.updates.push("my_chat_member", change | members)

    @on_loop
    def migrate(self, name, announce=True):
        """Upgrade a basic group: it gets a new id, its messages are out of reach, and each side announces it."""
        old, owner = self.chats[name], self.user("owner").wire()
        new = self.chats[name] = self._methods.moved[old.id] = Chat(name, "supergroup", new_group_id("supergroup"))
        self.chats_by_id[new.id] = new
        if announce:
            self.updates.push("message", old.envelope(owner, self.now(), migrate_to_chat_id=new.id))
            self.updates.push("message", new.envelope(owner, self.now(), migrate_from_chat_id=old.id))

    @on_loop
    def _say(self, user, chat_name, text, **how):
        chat, result = self.chat(chat_name), Result()
        if chat.user:
            chat.user.started, chat.user.blocked = True, False
        suffix = f"(@{BOT['username']})" + ("?" if chat.bare_commands and chat.has_spoken else "")
        if chat.user or re.match(rf"/\w+{suffix}(\s|$)", text, re.I) or isinstance(how.get("reply_to"), Message):
            chat.unanswered.append(result)
            self.updates.push("message", self._message(user, chat, text, **how))
        return result

    def _message(self, user, chat, text, topic=None, anonymous=False, document=None, mention=None, reply_to=None):
        """`document` is a name and bytes. `mention` is a user whose display name in the text is a link to them.

        `reply_to` is one of the bot's messages, a user's name, or a pair of that and the document that they sent.
        In a discussion group, `topic` is the post that is commented on.
        """
        post, topic = (topic, None) if chat.kind == "discussion" else (None, topic)
        message = chat.envelope(ANONYMOUS_ADMIN if anonymous else self.user(user).wire(), self.now(), topic)
        entities = self._entities(text, mention and self.user(mention))
        if document:
            file_id = f"file{new_id()}"
            self._methods.uploads[file_id] = document[1]
            about = {"file_name": document[0], "file_size": len(document[1])}
            message["document"] = {"file_id": file_id, "file_unique_id": file_id} | about
        message |= {"caption": text, "caption_entities": entities} if document else {"text": text, "entities": entities}
        if anonymous:
            message["sender_chat"] = chat.wire()
        if isinstance(reply_to, Message):
            chat.make_reply(message, reply_to.raw["post"].wire())
        elif reply_to:
            author, file = reply_to if isinstance(reply_to, tuple) else (reply_to, None)
            chat.make_reply(message, self._message(author, chat, "hello", topic or post, document=file))
        elif post:
            chat.make_reply(message, chat.heard[post])
        elif topic:  # a plain message in a topic arrives as a reply to the topic's opening
            opening = {"name": "topic", "icon_color": 7322096}
            message["reply_to_message"] = chat.envelope(self.user("owner").wire(), 1, forum_topic_created=opening)
        chat.heard[message["message_id"]] = message
        return message

    def _entities(self, text, mentioned):
        def entity(kind, found):
            return {"type": kind, "offset": units(text[: found.start()]), "length": units(found[0])}

        marked = re.finditer(r"(?<!\S)(/\w+(@\w+)?|@\w+)", text, re.ASCII)
        entities = [entity("bot_command" if found[0][0] == "/" else "mention", found) for found in marked]
        if mentioned:
            entities.append(entity("text_mention", re.search(re.escape(mentioned.display), text)))
            entities[-1]["user"] = mentioned.wire()
        return entities

    @on_loop
    def _press(self, user, message, data):
        post, query = message.raw["post"], str(new_id())
        result = Result(query)
        current = self.chats_by_id[post.envelope["chat"]["id"]].messages.get(message.id)
        shown = current.wire() if current else {"chat": post.envelope["chat"], "message_id": message.id, "date": 0}
        self._methods.queries[query] = self.advanced, result
        press = {"id": query, "from": self.user(user).wire(), "message": shown, "chat_instance": "1", "data": data}
        if post.inline_id:
            del press["message"]
            press |= {"inline_message_id": post.inline_id, "chat_instance": str(-post.envelope["chat"]["id"])}
        self.updates.push("callback_query", press)
        return result

    def routes(self):
        return [web.post("/bot{token}/{method}", self._request), web.get("/file/bot{token}/{path}", self._download)]

    def accept(self, value):
        return (
            web.Response(body=value) if isinstance(value, bytes) else web.json_response({"ok": True, "result": value})
        )

    def refuse(self, refusal):
        body = {"ok": False, "error_code": refusal.status, "description": refusal.text}
        return web.json_response(
            body | ({"parameters": refusal.details} if refusal.details else {}), status=refusal.status
        )

    async def _download(self, request):
        async def handler():
            return self._methods.uploads[request.match_info["path"]]

        return await self.serve("download", None, handler)

    async def _request(self, request):
        name, params = request.match_info["method"], await _parameters(request)

        async def handler():
            if request.match_info["token"] != self.token:
                raise Refused(401, "Unauthorized")
            if name == "editMessageMedia" and "inline_message_id" in params:
                params["media"] = params["media"] | {"media": await asyncio.to_thread(self.inline.fetch, params)}
            return await self.updates.get(params, request) if name == "getUpdates" else self._methods.call(name, params)

        return await self.serve(name, params, handler, logged=name != "getUpdates")


async def _parameters(request):
    if request.content_type == "application/json":
        return await request.json()
    form = await read_form(request) if request.content_type.startswith("multipart") else await request.post()
    params = {**request.query, **form}
    for key, value in params.items():
        if isinstance(value, str) and key not in TEXT_PARAMETERS:  # a form holds JSON inside its fields
            with suppress(ValueError):
                params[key] = json.loads(value)
    return params
