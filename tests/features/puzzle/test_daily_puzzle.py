import pytest

from bot.computer import ComputerFailed
from bot.core.clocks import DAY, HOUR
from bot.core.people import Chat
from bot.engine import NARDSHIR, format_play
from bot.features.puzzle.model import stock_of
from bot.formats import read_position
from tests.features.coach.helpers import play_by_buttons, ranked_for


@pytest.fixture
def today():
    return read_position(None, stock_of(NARDSHIR)[31])


@pytest.fixture
async def admin(world):
    user = world.user("admin", "telegram")
    user.platform.admins.add(user.id)
    await user.say("/puzzle daily nardshir")
    return user


async def answer(user, match, place):
    await user.dm.say(f"/start {(await user.press('Answer')).link.rpartition('/')[2]}")
    await play_by_buttons(user.dm, match, ranked_for(match)[place].play.steps)


async def test_answers_stay_hidden_until_it_closes_and_the_next_follows(world, admin, today):
    ann, ben, eve = (world.user(name, "telegram") for name in ("ann", "ben", "eve"))
    posted = admin.last
    assert (posted.labels, posted.scene.arrows) == (["Answer"], ())
    for user, place in ((ann, 1), (ben, 1), (eve, 0), (ann, 0)):
        await answer(user, today, place)
    assert admin.messages == [posted]
    assert "Your answer" in ben.dm.last.text
    assert "Best" not in ben.dm.last.text
    await eve.dm.say("/forget")
    await eve.dm.press(eve.dm.last.labels[0])

    await world.restart()
    await world.wait(DAY)
    await world.wait(10)
    closed, result, following = admin.messages
    assert (closed.labels, "has closed" in closed.text, "Sat 16 Jan, 08:00 UTC" in posted.text) == ([], True, True)
    assert f"Best: {format_play(ranked_for(today)[0].play.steps)}" in result.text
    assert "1 of 2 got it right.\n✅ Ann\n" in result.text
    assert "Why the best, and not " in result.text
    assert following.scene.sides != posted.scene.sides
    assert "has closed" in (await ben.dm.press("Change my answer")).said
    assert "has closed" in (await ben.press("Answer", posted)).said
    await world.wait(DAY)
    await ben.dm.say("/puzzle")
    assert (ben.dm.last.scene.sides, "once more" in ben.dm.last.text) == (posted.scene.sides, True)


async def test_on_discord_it_is_answered_in_a_message_that_only_its_reader_sees(world, alice, bob, today):
    assert "Only an admin" in (await alice.say("/puzzle", options={"daily": "on"})).said
    assert "for a group" in (await alice.dm.say("/puzzle daily")).said
    alice.platform.admins.add(alice.id)
    await alice.say("/puzzle", options={"daily": "on", "game": "nardshir"})
    await bob.press("Answer")
    await play_by_buttons(bob, today, ranked_for(today)[0].play.steps)
    assert [message.screen.private for message in bob.messages] == [False, True]
    assert "has closed" in (await bob.dm.say("/start daily-000000000000")).said


async def test_it_stops_when_told_to_or_after_a_quiet_week(world, admin):
    assert "still open" in (await admin.say("/puzzle daily nardshir")).said
    await admin.say("/puzzle daily off")
    await world.wait(DAY)
    assert "Nobody answered" in admin.last.text
    assert "no daily puzzle" in (await admin.say("/puzzle off")).said
    await admin.say("/puzzle daily nardshir")
    for _ in range(9):
        await world.wait(DAY)
        await world.wait(10)
    assert "for a week" in admin.last.text
    assert sum("🧩 The daily puzzle" in message.text for message in admin.messages) == 8
    assert len(await world.app.store.db.reader.fetch("SELECT id FROM dailies")) == 1


async def test_it_waits_out_a_failing_computer_and_follows_a_group_to_its_new_id(world, admin):
    world.computer.failure = ComputerFailed("The computer is out.")
    await world.wait(DAY)
    assert len(admin.messages) == 1
    world.computer.failure = None
    await world.app.router.chat_moved(admin.chat, "super")
    await world.wait(HOUR)
    await world.wait(10)
    moved = admin.at(Chat("telegram", "super", "super")).messages
    assert [message.labels for message in moved] == [[], [], ["Answer"]]


async def test_a_typed_play_answers_it_while_it_is_open(world, admin, today):
    ann, best = world.user("ann", "telegram"), format_play(ranked_for(today)[0].play.steps)
    await ann.dm.say(f"/start {(await ann.press('Answer')).link.rpartition('/')[2]}")
    await ann.dm.say(f"/move {best}")
    assert f"Your answer: {best}" in ann.dm.last.text
    await ann.dm.press("Change my answer")
    await world.wait(DAY + 10)
    assert "no match in progress" in (await ann.dm.say(f"/move {best}")).said
