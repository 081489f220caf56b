"""A Telegram group's 20 requests a minute, and the whole bot's 30 a second, in simulated time."""

import asyncio
from itertools import pairwise
from random import Random

import pytest

from bot.core.people import Chat
from bot.formats import read_match
from bot.messaging.chat_queue import Outcome, Priority
from bot.messaging.outbox import Outbox
from bot.messaging.platform import MessageFrozen
from bot.messaging.rate_limits import ChatLimit, LocalBotLimit
from tests.world import MemoryPlatform, World, start_match

from .busy_group import play_in_one_group
from .hurried import run_hurried

# A server would not keep up with the simulated time.
pytestmark = [pytest.mark.usefixtures("unpainted"), pytest.mark.sqlite]


def most_within(times, seconds):
    return max(sum(start <= at < start + seconds - 1e-6 for at in times) for start in times)


def in_a_short_group(test):
    """Ann is to play 3-1 against Ben, and the group's allowance has just run out."""

    async def play(folder):
        async with World(folder / "nardbot.db") as world:
            world.dice.script, world.patient = [(3, 1), (6, 5)], False
            ann, ben = (world.user(name, "telegram") for name in ("ann", "ben"))
            ann.platform.rate = 20
            await start_match(ann, ben)
            first = ann.board
            while not world.app.outbox.is_short(ann.chat):
                await ann.press("8→5", first)
                await ann.press("Undo", first)
            await ann.say("/board")
            await world.until(lambda: ann.board.id != first.id)
            await test(world, ann, ben)

    return lambda tmp_path: run_hurried(play(tmp_path))


@pytest.mark.parametrize("allowance", [2, 7, 20, 60])
def test_a_window_keeps_to_its_allowance_and_can_use_all_of_it(allowance):
    window, chance, times, now = ChatLimit(allowance), Random(1), [], 100.0
    for number in range(10 * allowance):
        now = max(now + (chance.choice([0, 0, 9]) if number < 3 * allowance else 0), window.free_at())
        window.spend(now)
        times.append(now)
    assert most_within(times, 60) <= allowance
    assert times[-1] - times[-1 - 2 * allowance] == pytest.approx(120)
    assert max(b - a for a, b in pairwise(times[6 * allowance :])) <= 60 / (allowance - window.burst) + 1e-6


def test_two_brisk_real_matches_take_at_most_2_2_requests_a_turn(tmp_path, shared):
    records = [read_match(file.read_bytes()) for file in sorted((shared / "matches").glob("*.txt"))[:2]]
    traffic = run_hurried(play_in_one_group(tmp_path / "nardbot.db", records, tables=2, pause=1.5))
    assert traffic.turns > 80
    assert traffic.requests_a_turn <= 2.2
    assert most_within(traffic.sent, 60) <= 20
    assert sum(traffic.waits) / traffic.turns < 5


@in_a_short_group
async def test_when_short_one_keyboard_and_its_toasts_carry_a_whole_turn(world, ann, ben):
    board, requests = ann.board, ann.platform.requests
    assert [button.enabled for button in board.buttons if button.label in ("13→10", "10→9")] == [True, False]
    assert "no checker on 10" in (await ann.press("10→9", board)).said
    toasts = [(await ann.press(label, board)).toast for label in ("13→10", "Undo", "13→10", "10→9")]
    assert toasts[2:] == ["13→10, with 1 left to play.", "13→10 10→9: press Done."]
    await asyncio.sleep(4)
    assert ann.platform.requests == requests
    await ann.press("Done", board)
    assert "Ben to roll" in ann.board.text


@in_a_short_group
async def test_a_player_who_pauses_gets_the_picture_with_the_buttons_in_their_places(world, ann, ben):
    board = ann.board
    await ann.press("13→10", board)
    await asyncio.sleep(10.1)
    assert ("So far: 13/10" in ann.board.text, ann.board.rows) == (True, board.rows)
    assert "10→9" in [button.label for button in ann.board.buttons if button.enabled]
    await asyncio.sleep(120)
    await ann.press("Undo")
    assert "10→9" not in ann.board.labels


@in_a_short_group
async def test_an_old_copy_goes_as_soon_as_the_new_one_is_up(world, ann, ben):
    old = ann.board
    await ann.say("/board")
    while ann.board.id == old.id:
        await ann.press("8→5", old)
        await ann.press("Undo", old)
        await asyncio.sleep(1)
    assert len(ann.messages) == 1


async def test_a_board_that_cannot_be_edited_is_replaced_and_loses_its_buttons(alice, bob):
    await start_match(alice, bob)
    alice.platform.faults.append(MessageFrozen())
    await alice.press("8→5")
    [board] = alice.messages
    assert ("So far: 8/5" in board.text, board.edits) == (True, 0)


def test_the_whole_bots_rate_is_kept_and_boards_go_first():
    async def send():
        platform, sent, clock = MemoryPlatform("telegram", 12), [], asyncio.get_running_loop().time
        platform.rate = 60
        outbox = Outbox({"telegram": platform}, {"telegram": LocalBotLimit(30)})

        def submit(number, need):
            async def work():
                sent.append((clock(), need))
                return Outcome.SENT

            return outbox.submit(Chat("telegram", str(number)), "key", work, priority=need).tried.wait()

        await asyncio.gather(
            *(submit(n, [Priority.PICTURE, Priority.MESSAGE, Priority.BOARD][n // 50]) for n in range(150))
        )
        assert [outbox.is_short(Chat("telegram", str(number))) for number in (100, 149)] == [False, True]
        await outbox.close()
        return sent

    sent = run_hurried(send())
    assert [need for _, need in sent] == [Priority.BOARD] * 50 + [Priority.MESSAGE] * 50 + [Priority.PICTURE] * 50
    assert 25 <= most_within([at for at, _ in sent], 1) <= 30


@pytest.mark.parametrize("allowance", [20, 60])
def test_an_allowance_holds_across_restarts(allowance):
    chance, times, now = Random(1), [], 100.0
    for _ in range(30):
        window = ChatLimit(allowance, spent_at=now if times else -1000)
        for _ in range(chance.randrange(40)):
            now = max(now, window.free_at())
            window.spend(now)
            times.append(now)
        now += chance.choice([0, 0, 2, 30])
    assert most_within(times, 60) <= allowance
