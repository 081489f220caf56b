"""Inline mode and guest mode: messages that a user sends for the bot, in chats that it is not in."""

import urllib.error
import urllib.request
from dataclasses import replace

from ..seen import Result
from ..server import Unavoidable
from .limits import check_photo, checked_keyboard, need
from .world import BOT, Post, new_id


class Inline:
    def __init__(self, rig, write):
        self.rig, self._write = rig, write
        self.queries = {}
        self.cards = {}
        """By inline id, each message's chat and its id there."""
        self.hosts = {}
        """The loopback address behind each public one. No other picture can be fetched."""
        self.fetched = []

    def ask(self, user, chat, text):
        result = Result(str(new_id()))
        self.queries[result.event] = result, chat
        query = {"id": result.event, "from": user.wire(), "query": text, "offset": "", "chat_type": chat.kind}
        if self.rig.inline_mode:
            self.rig.updates.push("inline_query", query)
        return result

    def mention(self, message, chat):
        result = Result(str(new_id()))
        self.queries[result.event] = result, chat
        if self.rig.guest_mode:
            self.rig.updates.push("guest_message", message | {"guest_query_id": result.event})
        return result

    def answer(self, params):
        result, _ = self.queries.pop(params["inline_query_id"])
        need(len(params["results"]) <= 50, "RESULTS_TOO_MUCH")
        need(len({each["id"] for each in params["results"]}) == len(params["results"]), "RESULT_ID_DUPLICATE")
        for each in params["results"]:
            self._post(None, each)
        result.choices, result.toast = params["results"], params.get("button", {}).get("text")
        result.acknowledge()
        return True

    def answer_guest(self, params):
        need(params["guest_query_id"] in self.queries, "query is too old or query ID is invalid")
        result, chat = self.queries.pop(params["guest_query_id"])
        post = self.send(chat, params["result"])
        result.acknowledge()
        return {"inline_message_id": post.inline_id}

    def _post(self, chat, article):
        need(article["type"] == "article" and article["title"] and len(article["id"]) <= 64, "RESULT_TYPE_INVALID")
        post = Post(chat and chat.name, {}, keyboard=checked_keyboard(article.get("reply_markup"), private=False))
        content = article["input_message_content"]
        self._write(post, content | {"text": content["message_text"]})
        return post

    def send(self, chat, article):
        return self.place(chat, self._post(chat, article))

    def place(self, chat, post):
        post = replace(post, chat=chat.name, envelope=chat.envelope(BOT, self.rig.now()), inline_id=f"i{new_id()}")
        self.cards[post.inline_id] = chat, post.envelope["message_id"]
        chat.messages[post.envelope["message_id"]] = post
        return post

    def fetch(self, params):
        """The picture of an inline edit. It blocks, so call it off the loop."""
        address = params["media"]["media"]
        need(not address.startswith("attach://"), "Invalid message content specified")
        self.fetched.append(address)
        for public, local in self.hosts.items():
            if address.startswith(public):
                opener = urllib.request.build_opener(urllib.request.ProxyHandler({}))
                try:
                    with opener.open(local + address.removeprefix(public)) as response:
                        data = response.read()
                except urllib.error.HTTPError as error:
                    error.close()
                    need(False, "failed to get HTTP URL content")
                check_photo(data)
                return "board.jpg", data
        raise Unavoidable(400, "Bad Request: failed to get HTTP URL content")
