"""Recorded matches, played side by side in one Telegram group by people who press only what they can see."""

import asyncio
from dataclasses import dataclass, field

from bot.engine import Opened, Rolled
from tests.features.match.recorded import dice_script, taps
from tests.world import World

_GLANCE = 0.1


@dataclass
class Traffic:
    turns: int = 0
    sent: list = field(default_factory=list)
    """When each send and edit was made."""
    deletions: int = 0
    waits: list = field(default_factory=list)
    """For each tap whose button was not there yet, the seconds from the tap before it until it was."""

    @property
    def requests_a_turn(self):
        return (len(self.sent) + self.deletions) / self.turns


async def play_in_one_group(database, records, tables, pause):
    """Each table takes the next record until none is left. A player taps `pause` seconds after seeing the button."""
    world, traffic, scripts, waiting = World(database), Traffic(), {}, iter(records)
    world.dice = lambda seed, words, index: scripts[seed][index] if index < len(scripts[seed]) else (2, 1)
    world.patient = False
    _count(world.platforms["telegram"], traffic)

    async def table(number):
        for record in waiting:
            users = [world.user(f"{seat}{number}-{len(scripts)}", "telegram") for seat in "wb"]
            await users[0].say(f"/play {record.start.length}", other=users[1])
            [(match_id,)] = await world.app.store.db.reader.fetch(
                "SELECT id FROM matches WHERE player0 = ?", users[0].id
            )
            scripts[(await world.stored(match_id)).dice.seed] = dice_script(record)
            for seat, label in [(1, "Accept"), *taps(record)]:
                await _tap(users[seat], match_id, label, pause, traffic)
            rolls = (await world.stored(match_id)).dice.rolls
            traffic.turns += min(rolls, sum(isinstance(event, Opened | Rolled) for event in record.events))

    async with world:
        await asyncio.gather(*map(table, range(tables)))
    return traffic


async def _tap(user, match_id, label, pause, traffic):
    clock, stored = asyncio.get_running_loop().time, await user.world.stored(match_id)
    began = clock()
    while not (label.startswith("/") or _found(user, stored, label)):
        assert clock() - began < 300, f"no {label} in {user.last.labels}"
        await asyncio.sleep(_GLANCE)
    if clock() > began:
        traffic.waits.append(clock() - began)
    await asyncio.sleep(pause)
    user.world.app.router.flood.forgive(user.id)
    if label.startswith("/"):
        answer = await user.say(label)
    else:
        message, button = _found(user, stored, label)
        answer = await user.press(message=message, token=button.token)
    assert not answer.notes, (label, answer.notes, stored.id, stored.match.turn)


def _found(user, stored, label):
    for message in reversed(user.messages):
        if message.screen.turn in (None, (stored.id, stored.match.turn)):
            for button in message.buttons:
                is_it = button.label.rstrip("*") == label.rstrip("*") or ("→" not in label and label in button.label)
                if is_it and str(stored.id) in button.token.split(":")[2 : 3 if message.screen.turn else 4]:
                    return message, button
    return None


def _count(platform, traffic):
    receive, retire = platform._receive, platform.retire

    def counted(chat, screen):
        traffic.sent.append(asyncio.get_running_loop().time())
        receive(chat, screen)

    async def retired(chat, message):
        traffic.deletions += 1
        await retire(chat, message)

    platform.rate, platform._receive, platform.retire = 20, counted, retired
