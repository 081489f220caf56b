import pytest

from bot.core.clocks import DAY
from bot.engine import Refusal
from bot.features.analysis.actions import questions
from bot.formats import read_position
from tests.world import start_match

RACE = "6:2 5:1 4:1 / 6:2 5:2"


async def ask(user, position, where="In this chat"):
    await user.say(f"/analyse {position}")
    await user.press("Ask a group")
    return await user.press(where)


def posted(user):
    return [message for message in user.messages if message.labels == ["Answer"]]


async def test_each_member_sees_the_answer_only_after_their_first_try(world, alice, bob, carol):
    await ask(alice, RACE)
    [question] = posted(alice)
    assert "A question · Alice" in question.text
    assert "Roll, or double first?" in question.text
    await world.restart()
    await bob.press("Answer")
    asked = bob.last
    assert asked.screen.private
    assert "Best" not in asked.text
    assert "someone else" in (await carol.press("Double", asked)).said
    await bob.press("Roll", asked)
    await bob.press("Double", asked)
    await bob.press("Answer", question)
    assert bob.last.screen.private
    assert (
        "it loses 0.200 in equity.\nYour answer: no double\nBest: double, take\n0 of 1 got it right." in bob.last.text
    )
    await carol.press("Answer", question)
    await carol.press("Double", carol.last)
    assert "1 of 2 got it right." in carol.last.text
    assert posted(alice) == [question]

    for user in alice, bob:
        await user.say("/forget")
        await user.press(token=user.last.buttons[0].token)
    assert await world.app.store.reader.fetch("SELECT player FROM questions") == [(None,)]
    assert await world.app.store.reader.fetch("SELECT player FROM question_answers") == [(carol.id,)]


async def test_on_telegram_a_play_is_answered_in_private_from_either_seat(world):
    ann, ben = world.user("ann", "telegram"), world.user("ben", "telegram")
    await ask(ann, "XGID=-A-----------------a---a--:0:0:-1:61:0:0:0:0:10")
    assert "You are ⚫ Black" in posted(ann)[0].text
    await ben.dm.say(f"/start {(await ben.press('Answer')).link.rpartition('/')[2]}")
    await ben.dm.press("6→5 5→off")
    await ben.dm.press("Done")
    assert "of 1 got" in ben.dm.last.text
    await ben.dm.press("Analyse")
    assert "Best plays for 6-1" in ben.dm.last.text


async def test_a_member_who_is_playing_that_position_gets_no_verdict(world, alice, bob, carol):
    await ask(carol, RACE)
    await start_match(alice, bob)
    await world.set_position(RACE)
    await alice.press("Answer")
    assert "Try another" in (await alice.press("Double", alice.last)).said
    await carol.dm.say("/play hard")
    await world.set_position(RACE)
    await carol.press("Answer")
    await carol.press("Double", carol.last)
    assert not (await world.stored()).hinted
    await carol.press("Show the answer")
    assert "1 of 1 got it right." in carol.last.text
    assert (await world.stored()).hinted


async def test_from_private_it_goes_only_to_a_group_that_the_asker_is_still_in(world, alice, bob, me):
    members = {alice.id}

    async def name_for_member(community, player):
        return "The Club" if player in members else None

    alice.platform.name_for_member = name_for_member
    await me.say(f"/analyse {RACE} 21")
    assert "in the group, then press" in (await me.press("Ask a group")).said
    await start_match(alice, bob)
    await me.press("Ask a group")
    menu = me.last
    members.clear()
    assert "could not confirm" in (await me.press("The Club", menu)).said
    members.add(alice.id)
    await me.press("The Club", menu)
    assert "already been asked" in (await me.press("The Club", menu)).said
    assert len(posted(bob)) == 1


async def test_questions_are_bounded_and_need_a_choice(world, alice, bob, monkeypatch):
    monkeypatch.setattr(questions, "MOST_OF_A_GROUP", 4)
    monkeypatch.setattr(questions, "MOST_KEPT", 4)
    for position in "1:1 / 6:2 21", f"tavla {RACE}":
        await alice.say(f"/analyse {position}")
        assert "Ask a group" not in alice.last.labels
        with pytest.raises(Refusal, match="nothing to decide"):
            await questions.require_askable(read_position(None, position))
    for dice in 21, 31, 41:
        await ask(alice, f"{RACE} {dice}")
    assert "3 questions a day" in (await ask(alice, f"{RACE} 32")).said
    await ask(bob, f"{RACE} 32")
    assert "4 questions in a day" in (await ask(bob, f"{RACE} 42")).said
    await world.wait(DAY + 1)
    await ask(alice, f"{RACE} 42")
    assert len(posted(alice)) == 5
    assert "too old" in (await bob.press("Answer", posted(alice)[0])).said


@pytest.mark.parametrize("has_match", [False, True])
async def test_a_typed_play_answers_a_question_and_never_reaches_a_match(world, alice, bob, has_match):
    if has_match:
        await bob.say("/play easy")
    for position in RACE, f"{RACE} 21":
        await ask(alice, position)
    cube, play = posted(alice)
    await world.wait(1)
    await bob.press("Answer", cube)
    assert "answer with its buttons" in (await bob.say("/move 8/5 6/5")).said
    await bob.press("Answer", play)
    assert ("In the puzzle" in (await bob.say("/move 8/5 6/5")).said) == has_match
    await bob.say("/move 6/4 6/5")
    assert ("of 1 got it right" in bob.last.text, bob.last.screen.private) == (True, True)
    assert ("no typed play now" if has_match else "no match") in (await bob.say("/move 8/5 6/5")).said
