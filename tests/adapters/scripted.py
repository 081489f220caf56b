"""An adapter on a stand-in, under a listener that does what the test says."""

import io
from contextlib import contextmanager

from PIL import Image

from bot.i18n.text import Span, Style
from bot.messaging.screen import Button, Picture, Screen, Tone
from tests.chatrig import LoopThread, redirected


def picture(colour="green"):
    data = io.BytesIO()
    Image.new("RGB", (60, 48), colour).save(data, "JPEG")
    return Picture(data.getvalue(), f"A {colour} board")


def words(text):
    return (Span(text),)


def board(text="board", colour="green", *, mention=None):
    called = (Span(" "), Span(mention.name, Style.NAME, mention.id)) if mention else ()
    rows = ((Button("13→8", "step"), Button("Done", "done", Tone.GOOD)),)
    return Screen((Span(text), *called), rows, picture(colour))


async def post_board(request, reply):
    await reply.post(request.chat, board())


class Scripted:
    """`script` handles each request. What the adapter reports is kept in order."""

    def __init__(self, rig, thread):
        self.rig, self.run = rig, thread.run
        self.script = post_board
        self.platform = None
        self.requests, self.replies, self.outcomes, self.closed, self.moved = [], [], [], [], []
        self.outages = []

    def connect(self, platform):
        self.platform = platform

    async def handle(self, request, reply):
        self.requests.append(request)
        self.replies.append(reply)
        try:
            self.outcomes.append(await self.script(request, reply))
        except Exception as error:
            self.outcomes.append(error)

    async def suggest_plays(self, person, chat, typed):
        return [play for play in ("8/5 6/5", "24/21 24/23") if play.startswith(typed)]

    async def chat_moved(self, chat, new_id):
        self.moved.append((chat.id, new_id))

    async def chat_closed(self, chat):
        self.closed.append(chat.id)

    async def outage(self, platform, *, down):
        self.outages.append(down)

    def wake_from_sleep(self):
        async def pulse():
            self.adapter._sharing._slept.set()
            self.adapter._sharing._slept.clear()

        self.run(pulse())

    def handled(self):
        """Wait until no request is in hand. Returns what the last one's script returned or raised."""
        self.rig.wait_for(lambda: self.outcomes and len(self.outcomes) == len(self.requests))
        return self.outcomes[-1]

    def open(self, chat, user="alice"):
        """A board in this chat, and the chat as the adapter names it."""
        self.script = post_board
        self.rig.command(user, chat, "board")
        self.handled()
        return self.rig.messages(chat)[-1], self.requests[-1].chat


@contextmanager
def serving(rig, make_adapter, wait=True):
    """Gives the listener, with its `adapter` and the future of that one's `running`."""
    with redirected(rig), LoopThread() as thread:
        listener = Scripted(rig, thread)
        listener.adapter = make_adapter(listener)
        rig.ready = False
        listener.running = thread.start(listener.adapter.run())
        try:
            if wait:
                rig.wait_for(lambda: rig.ready)
            yield listener
        finally:
            thread.run(listener.adapter.close())
