"""The Bot API's methods."""

import math
import re
from collections import deque
from dataclasses import replace

from ..server import Refused
from .inline import Inline
from .limits import Html, check_commands, check_photo, check_text, checked_keyboard, need, units
from .world import BOT, Post

BOT_LINK = f"https://t.me/{BOT['username']}?start="
_OVERALL_SECONDS = 3


class Methods:
    def __init__(self, rig):
        self.rig = rig
        self.queries = {}
        self.uploads = {}
        self.moved = {}
        """The old id of each upgraded group, with its chat."""
        self._spent = deque()
        self.inline = Inline(rig, self._write)

    def call(self, name, params):
        match name:
            case "answerCallbackQuery":
                return self._answer(params)
            case "answerInlineQuery":
                return self.inline.answer(params)
            case "answerGuestQuery":
                return self.inline.answer_guest(params)
            case "editMessageText" | "editMessageCaption" | "editMessageMedia" if "inline_message_id" in params:
                chat, message_id = self.inline.cards[params["inline_message_id"]]
                need(message_id in chat.messages, "MESSAGE_ID_INVALID")
                return bool(self._edit(name.removeprefix("editMessage"), chat, params | {"message_id": message_id}))
            case "sendMessage" | "sendPhoto" | "sendDocument":
                return self._send(self._reach(params), params)
            case "editMessageText" | "editMessageCaption" | "editMessageMedia" | "editMessageReplyMarkup":
                return self._edit(name.removeprefix("editMessage"), self._reach(params), params)
            case "deleteMessage":
                return self._delete(self._reach(params), params["message_id"])
            case "getChatAdministrators":
                need(not self._reach(params).user, "there are no administrators in the private chat")
                admins = [user for user in self.rig.users.values() if user.admin and not user.bot]
                return [{"status": "creator", "is_anonymous": False, "user": user.wire()} for user in admins]
            case "getChatMember":
                user = self.rig.users_by_id[int(params["user_id"])]
                return {"status": "left" if user.has_left else "member", "user": user.wire()}
            case "getChat":
                return self._reach(params).details()
            case "getFile":
                need(len(self.uploads[params["file_id"]]) <= 20 * 2**20, "file is too big")
                return dict.fromkeys(["file_id", "file_unique_id", "file_path"], params["file_id"])
            case "getMe":
                rights = {"can_join_groups": True, "can_read_all_group_messages": False}
                rights |= {
                    "supports_inline_queries": self.rig.inline_mode,
                    "supports_guest_queries": self.rig.guest_mode,
                }
                return BOT | rights | {"has_main_web_app": self.rig.has_main_web_app}
            case "setWebhook" | "deleteWebhook":
                return self.rig.updates.webhook.set(params)
            case "getWebhookInfo":
                return self.rig.updates.webhook.state()
            case "getChatMenuButton":
                return self.rig.menu_button
            case "setChatMenuButton":
                button = params["menu_button"]
                need(
                    button["type"] != "web_app" or button["web_app"]["url"].startswith("https:"), "invalid Web App URL"
                )
                self.rig.menu_button = button
                return True
            case "getMyCommands":
                return self.rig.commands.get(params.get("language_code", ""), [])
            case "setMyCommands":
                check_commands(params["commands"])
                self.rig.commands[params.get("language_code", "")] = params["commands"]
                return True
        raise NotImplementedError(name)

    def _answer(self, params):
        at, result = self.queries.pop(params["callback_query_id"], (-math.inf, None))
        need(self.rig.advanced - at <= 10, "query is too old and response timeout expired or query ID is invalid")
        need(units(params.get("text", "")) <= 200, "MESSAGE_TOO_LONG")
        need(params.get("url", BOT_LINK).startswith(BOT_LINK), "URL_INVALID")
        result.toast, result.alert = params.get("text"), bool(params.get("show_alert"))
        result.link = None if result.toast else params.get("url")  # a client shows the text, or else opens the link
        result.acknowledge()
        return True

    def _reach(self, params):
        chat_id = params["chat_id"]
        if user := self.rig.users_by_id.get(chat_id):
            if user.blocked:
                raise Refused(403, "Forbidden: bot was blocked by the user")
            if not user.started:
                raise Refused(403, "Forbidden: bot can't initiate conversation with a user")
        if chat := self.moved.get(chat_id):
            why = "Bad Request: group chat was upgraded to a supergroup chat"
            raise Refused(400, why, migrate_to_chat_id=chat.id)
        chat = self.rig.chats_by_id.get(chat_id)
        need(chat and chat.has_bot, "chat not found")
        if chat.kicked:
            raise Refused(403, "Forbidden: bot was kicked from the supergroup chat")
        need(not chat.shut, chat.shut)
        return chat

    def _spend(self, chat):
        limit = self.rig.private_limit if chat.user else self.rig.group_limit
        overall, now = self.rig.overall_limit and self.rig.overall_limit * _OVERALL_SECONDS, self.rig.now()
        windows = [w for w in ((chat.spent, limit, 60), (self._spent, overall, _OVERALL_SECONDS)) if w[1]]
        for spent, most, seconds in windows:
            while spent and spent[0] <= now - seconds:
                spent.popleft()
            if len(spent) >= most:
                wait = math.ceil(spent[0] + seconds - now)
                raise Refused(429, f"Too Many Requests: retry after {wait}", retry_after=wait)
        for spent, _, _ in windows:
            spent.append(now)

    def _write(self, post, source):
        """Set the post's words. Returns the names of the users whom they mention."""
        post.html = source.get("caption" if post.has_media else "text", "").strip()
        parsed = Html(post.html) if source.get("parse_mode") == "HTML" else None
        post.text = (parsed.text if parsed else post.html).strip()
        check_text(post.text, post.has_media)
        linked = [self.rig.users_by_id[id] for id in (parsed.mentions if parsed else ())]
        handles = {handle.lower() for handle in re.findall(r"(?<!\w)@(\w+)", post.text)}
        named = (
            [user for user in self.rig.users.values() if (user.username or "").lower() in handles] if handles else []
        )
        return list(dict.fromkeys(user.name for user in linked + named))

    def _photo(self, chat, photo, params):
        need(chat.photos, "not enough rights to send photos to the chat")
        photo = params[photo.removeprefix("attach://")] if isinstance(photo, str) else photo
        check_photo(photo[1])
        return photo

    def _send(self, chat, params):
        topic = params.get("message_thread_id")
        need(not topic or chat.kind == "forum", "message thread not found")
        post = Post(chat.name, chat.envelope(BOT, self.rig.now(), topic), document=params.get("document"))
        if quoted := chat.quotable(params.get("reply_parameters", {}).get("message_id")):
            chat.make_reply(post.envelope, quoted)
        if "photo" in params:
            post.photo = self._photo(chat, params["photo"], params)
        post.pinged = self._write(post, params)
        post.keyboard = checked_keyboard(params.get("reply_markup"), bool(chat.user))
        return self._show(chat, post)

    def _edit(self, part, chat, params):
        old = chat.messages.get(params["message_id"])
        need(old, "message to edit not found")
        post = replace(old, keyboard=checked_keyboard(params.get("reply_markup"), bool(chat.user)))
        if part == "Media":
            post.photo = self._photo(chat, params["media"]["media"], params)
            self._write(post, params["media"])
        elif part != "ReplyMarkup":
            need(post.has_media == (part == "Caption"), f"there is no {part.lower()} in the message to edit")
            self._write(post, params)
        need(part == "Media" or post != old, "message is not modified: the new content and markup are exactly the same")
        post.edits += 1
        return self._show(chat, post)

    def _show(self, chat, post):
        self._spend(chat)
        chat.messages[post.envelope["message_id"]], chat.has_spoken = post, True
        while chat.unanswered:
            chat.unanswered.pop().acknowledge()
        self.rig.announce(post.snapshot())
        return post.wire()

    def _delete(self, chat, message_id):
        post = chat.messages.get(message_id)
        need(post, "message to delete not found")
        need(self.rig.now() - post.envelope["date"] < 48 * 3600, "message can't be deleted")
        del chat.messages[message_id]
        return True
