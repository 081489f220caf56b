"""Players who keep at it whatever befalls the bot: they tap again, and their pages connect again.

Each table notes when it last got on with something that was begun after a given moment. Each has a thread.
"""

import asyncio
import itertools
import json
import re
import time
from contextlib import suppress

import aiohttp

from tests.live.crowd import Tap
from tests.live.reading import next_button, seat_to_act

from .cluster import PUBLIC_ADDRESS

_TAP_AGAIN_SECONDS = 1.5


class ChatTable:
    """One or two players, each as a stand-in, a name and a chat. Whoever is first asks for each rematch."""

    def __init__(self, name, seats, chance, pause):
        self.name, self.seats, self.chance, self.pause = name, seats, chance, pause
        self.got_on_from, self.taps = 0.0, []
        self.on_board = lambda board: None

    def play(self, stopping):
        while not stopping.is_set():
            time.sleep(self.chance.uniform(0, 2 * self.pause))
            if choice := self._choice():
                (rig, player, chat), board, button = choice
                began, shown = time.monotonic(), (board.id, board.edits)
                self.taps.append((rig, Tap(button.label, rig.press(player, board, button, wait=False))))
                with suppress(TimeoutError):
                    rig.wait_for(lambda: _shown(rig, chat) != shown, _TAP_AGAIN_SECONDS)  # noqa: B023 (used at once)
                    self.got_on_from = began

    def _choice(self):
        boards = [_newest(rig, chat) for rig, _, chat in self.seats]
        for place, (seat, board) in enumerate(zip(self.seats, boards, strict=True)):
            self.on_board(board)
            shared = len({chat for _, _, chat in self.seats}) < len(self.seats)
            if board.button("Accept") and place == 1:
                return seat, board, board.button("Accept")
            has_turn = board.button("Done") or board.button("Roll") or board.button("Take")
            if has_turn and (not shared or seat_to_act(board) == place):
                wanted = board.button("Pass (") or (self.chance.random() < 0.05 and board.button("Double"))
                return seat, board, wanted or next_button(board, self.chance)
        return (self.seats[0], boards[0], boards[0].button("Rematch")) if boards[0].button("Rematch") else None


def _newest(rig, chat):
    return next(
        each for each in reversed(rig.messages(chat)) if each.image or each.button("Accept") or each.button("Withdraw")
    )


def _shown(rig, chat):
    board = _newest(rig, chat)
    return board.id, board.edits


class WebTable:
    """Two pages on a long match, each through a process of its own choosing."""

    def __init__(self, name, ports, links, chance, pause):
        self.name, self.ports, self.links, self.chance, self.pause = name, ports, links, chance, pause
        self.got_on_from, self.acknowledged, self.events = 0.0, 0, {}
        """`events` holds, by match, how many the pages have been told of."""
        self._ids = itertools.count()

    def play(self, stopping):
        async def both():
            await asyncio.gather(*(self._page(link, stopping) for link in self.links))

        asyncio.run(both())

    async def sign_in(self):
        async with aiohttp.ClientSession(
            f"http://127.0.0.1:{self.ports[0]}", headers={"Origin": PUBLIC_ADDRESS}
        ) as client:
            answers = [
                await client.post("/sign-in", json={"link": re.search(r"link=(\w+)", link)[1]}) for link in self.links
            ]
            self.links = [await answer.json() for answer in answers]

    async def _page(self, given, stopping):
        while not stopping.is_set():
            origin = f"http://127.0.0.1:{self.chance.choice(self.ports)}"
            with suppress(aiohttp.ClientError, OSError, TypeError):
                async with aiohttp.ClientSession(origin, headers={"Origin": PUBLIC_ADDRESS}) as client:
                    async with asyncio.timeout(2):
                        socket = await client.ws_connect("/socket", timeout=aiohttp.ClientWSTimeout(ws_close=0.1))
                    await self._visit(socket, given, stopping)
            await asyncio.sleep(0.3)

    async def _visit(self, socket, given, stopping):
        """Until the connection fails or is silent for too long."""
        await socket.send_json({"token": given["token"], "match": given["match"]})
        state = tree = began = asked = None
        while not stopping.is_set():
            message = json.loads(await socket.receive_str(timeout=5))
            if next_match := message.get("nextMatch"):
                given["match"] = next_match
                return
            if state := message.get("state", state):
                tree = (state["move"] or {}).get("tree", tree)
                self.events[state["match"]] = max(state["events"], self.events.get(state["match"], 0))
            if "answer" in message:
                if "refusal" not in message["answer"]:
                    self.got_on_from, self.acknowledged = began, self.acknowledged + 1
                if "tree" in message["answer"] and state["move"] and state["turn"] == asked["turn"]:
                    tree, state["move"] = message["answer"]["tree"], {"steps": asked["steps"]}
                began = None
            if began is None and state and (order := next_order(state, tree, self.chance)):
                await asyncio.sleep(self.chance.uniform(0, 2 * self.pause))
                began, asked = time.monotonic(), order
                await socket.send_json(order | {"id": f"{self.name}.{next(self._ids)}"})


def next_order(state, tree, chance):
    """A random order that takes a page's turn on, if it has one to give."""
    if not state["move"]:
        return next((each["order"] for each in state["actions"] if each["order"]["do"] in ("roll", "rematch")), None)
    steps, stage = [step[:2] for step in state["move"]["steps"]], tree[0]
    for step in steps:
        stage = tree[next(branch[4] for branch in stage if branch[:2] == step)]
    while stage:
        branch = chance.choice(stage)
        steps.append(branch[:2])
        if branch[4] is None:  # A large tree comes in parts.
            return {"do": "tree", "turn": state["turn"], "steps": steps}
        stage = tree[branch[4]]
    return {"do": "done", "turn": state["turn"], "steps": steps}
