import pytest

from bot.engine import VARIANTS
from bot.messaging.typed import implied_command
from tests.formats.samples import INPUTS
from tests.world import start_match

START = "24:2 13:5 8:3 6:5 / 24:2 13:5 8:3 6:5"


async def test_a_hint_asks_before_it_unrates_a_win_and_then_only_a_loss_counts(world, me):
    await me.say("/play hard")
    await me.say("/hint")
    assert "Backgammon, single game · Computer (hard)" in me.last.text
    assert "a win there will be unrated" in me.last.text
    await me.press("Keep it rated")
    assert not (await world.stored()).hinted

    await me.say("/hint")
    await me.press("Show the hint")
    assert "1. 8/5 6/5 +0." in me.last.text
    assert "Wins (gammon, backgammon)" in me.last.text
    assert [(arrow.source, arrow.target) for arrow in me.last.scene.arrows] == [(8, 5), (6, 5)]
    await me.say("/hint")
    assert "Best plays" in me.last.text
    assert world.computer.askers == [me.id] * 2
    await world.set_position("1:1 / 6:14", (2, 1))
    assert "a win with hints does not count" in me.board.text

    await me.say("/play hard")
    await me.say("/move 8/5 6/5")
    await me.say("/hint")
    await me.press("Show the hint")
    assert "Best: no double, take" in me.last.text
    await me.say("/resign")
    await me.press("Concede")
    assert "Rating" in me.board.text


async def test_only_the_decision_in_hand_costs_anything(world, me):
    await me.say("/play hard")
    for words in (f"{START} 42", START, "long-nardy 24:15 / 24:15 31"):
        await me.say(f"/hint {words}")
        assert "Best" in me.last.text
    assert not (await world.stored()).hinted
    await me.say(f"/hint {START} 13")
    question = me.last
    assert "will be unrated" in question.text
    await me.say("/move 8/5 6/5")
    assert "earlier turn" in (await me.press("Show the hint", question)).said
    assert not (await world.stored()).hinted


async def test_a_friendly_has_nothing_to_lose(me):
    await me.say("/play easy friendly")
    await me.say("/hint")
    assert "Best plays for 3-1" in me.last.text


async def test_a_position_is_analysed_unless_it_is_that_of_a_live_match_against_a_person(alice, bob, carol):
    await start_match(alice, bob)
    assert "no hints in a live match" in (await alice.say("/hint")).said
    for position in (f"{START} 31", "4-2 XGID=-b----E-C---eE---c-e----B-:0:0:1:00:0:0:0:0:10", "4HPwATDgc/ABMA"):
        assert "in your match with Alice" in (await bob.dm.say(f"/hint {position}")).said
        await carol.dm.say(f"/hint {position}")
        assert "Wins" in carol.dm.last.text
    await carol.dm.say("/hint long 24:14 20:1 / 24:15 65")
    assert "Best plays for 6-5" in carol.dm.last.text
    assert "not a roll" in (await carol.dm.say(f"/hint {START} 71")).said
    assert "Give a position" in (await carol.dm.say("/hint long 65")).said


@pytest.mark.parametrize(
    ("name", "told"),
    [
        ("paste-steals-dice", ["for 2-1", "1. 2/off 1/off"]),
        ("paste-not-a-roll", ["for 4-2", "1. 8/4 6/4"]),
        ("paste-too-long", ["for 4-2", "1. 8/4 6/4"]),
        ("gnu-id-in-text", ["for 4-2", "1. 8/4 6/4"]),
        ("too-good", ["Best: too good to double, pass"]),
        ("jacoby-xgid", ["Best: double, pass", "Jacoby rule"]),
    ],
)
async def test_a_whole_paste_is_read_after_the_command_or_as_an_option(me, name, told):
    paste = (INPUTS / f"{name}.txt").read_text("utf-8")
    assert implied_command(paste) == ("hint", paste)
    await me.say(f"/hint {paste}")
    await me.say("/hint", options={"position": " ".join(paste.split())})
    first, second = me.messages
    assert first.text == second.text
    assert all(words in first.text for words in told), first.text


@pytest.mark.parametrize("variant", VARIANTS.values(), ids=VARIANTS)
async def test_a_hint_pasted_back_whole_is_the_same_hint(me, variant):
    await me.say(f"/hint {variant.name} 24:13 20:1 9:1 / 24:13 17:2 52")
    first = me.last.text
    assert variant.title in first
    await me.say("/{} {}".format(*implied_command(first)))
    assert [message.text for message in me.messages] == [first, first]


async def test_a_doubled_player_gets_their_own_chances(me):
    await me.say("/hint backgammon 3:2 2:2 / 6:5 5:5 doubled")
    assert "Best: pass" in me.last.text
    assert "Your equity: -1.000\nYour chances: 0.0% " in me.last.text
    assert me.last.scene.bottom == 1


@pytest.mark.parametrize(
    "play", ["8/5 6/5", "8-5, 6-5", "8 5 6 5", "31: 8/5 6/5", "b/22", "бар/22", "bar→22", "6/o", "13/11(2)", "8/5 6/x"]
)
def test_every_spelling_of_a_play_means_move(play):
    assert implied_command(play) == ("move", play)


def test_other_talk_means_help_and_a_file_means_review():
    for text in "hi", "what now?", "5", "🙂", "back at 12:30", "I lead 3-1", "off to the bar", "https://a.example/7":
        assert implied_command(text) == ("", text)
    for text in "8 5 6 5", "8565", "l3/8 6/5", "8\\5", "8.5 6.5", "bar 22", "I play 8/5 6/5", "13x8", "8/5 6/", "13->8":
        assert implied_command(text) == ("move", text)
    assert implied_command("look at this", has_file=True) == ("review", "")


async def test_between_a_sessions_games_there_is_nothing_to_ask_about(world, me):
    await me.say("/play easy money")
    await world.set_position("1:1 / 6:14", (2, 1))
    assert "This game is over" in (await me.say("/hint")).said


async def test_plays_that_all_lose_to_the_cube_are_said_to_be_level(me):
    await me.say(f"/hint {(INPUTS / 'paste-steals-dice.txt').read_text('utf-8')}")
    assert "the opponent should double and you should pass" in me.last.text
    assert "0.000" not in me.last.text
