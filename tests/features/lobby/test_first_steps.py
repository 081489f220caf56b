"""The way to a first move is short, and every choice on it is in sight."""

import re

import pytest

from bot.core.clocks import MINUTE
from bot.i18n.language import language
from tests.world import change_terms, start_match


@pytest.mark.parametrize(
    ("code", "game"), [("en", "backgammon"), ("ru", "long-nardy"), ("tr", "tavla"), ("fa", "tavla")]
)
async def test_the_computer_is_two_taps_from_start_at_the_game_that_the_language_means(world, code, game):
    me, t = world.user("new", "telegram", language=code).dm, language(code)
    await me.say("/start")
    await me.press(t("Play"))
    ticked = me.last.labels[0]
    await me.press(t("Medium"))
    stored = await world.stored()
    assert (stored.is_live, stored.match.variant.name) == (True, game)
    assert (ticked, me.board.screen.actor) == (f"✓ {t(stored.match.variant.title)}", me.id)


async def test_tavla_to_five_live_is_three_taps_and_the_rarer_terms_are_under_more(alice):
    me = alice.dm
    await me.say("/play")
    for label in ("Tavla", "To 5", "Live"):
        await me.press(label)
    assert me.last.rows[:3] == [
        ["Backgammon", "Long nardy", "✓ Tavla"],
        ["1 game", "To 3", "✓ To 5", "To 7"],
        ["Relaxed", "✓ Live", "More"],
    ]
    for label in ("More", "Sport nardy", "Blitz", "Friendly", "Back"):
        await me.press(label)
    assert "Sport nardy, match to 5 points, friendly\nBlitz" in me.last.text
    assert {"✓ Sport nardy", "✓ Blitz", "Invite a friend"} <= set(me.last.labels)


async def test_a_cycling_button_that_is_already_posted_still_changes_the_terms(alice):
    await alice.say("/play")
    await alice.press(token="1:terms:1:tavla:5:live.f")
    (challenge,) = alice.messages
    assert ("Tavla, match to 5 points, friendly" in challenge.text, "Accept" in challenge.labels) == (True, True)


async def test_looking_at_the_choices_holds_up_nobody(world, alice, bob):
    await alice.say("/play")
    await change_terms(alice, "More", "✓ Backgammon")
    await bob.press("Accept")
    assert (await world.stored()).is_live


@pytest.mark.parametrize("platform", ["discord", "telegram"])
async def test_an_invitation_is_one_line_with_its_readers_platform_first_and_a_short_commitment(world, platform):
    me = world.user("ann", platform).dm
    await me.say("/invite")
    invitation, _, _, commitment = me.last.text.splitlines()
    links = re.findall(r"https://(\w+)", invitation)
    assert (links[0], len(links), "/join " in invitation) == (platform, 2, True)
    assert re.fullmatch("Dice 🔒 [0-9a-f]{16}", commitment)
    await me.say("/fair")
    assert "stand after 🔒" in me.last.text


async def test_a_lesson_shows_no_score_and_leaves_its_commitment_to_fair(alice):
    me = alice.dm
    await me.say("/learn backgammon")
    assert ("🔒" in me.board.text, "0 : 0" in me.board.text) == (False, False)
    await me.say("/fair")
    assert "Dice commitment" in me.last.text


async def test_stray_text_gets_a_line_and_two_buttons(alice):
    await alice.dm.say("/ hello")
    assert (len(alice.dm.last.text.splitlines()), alice.dm.last.labels) == (1, ["Play", "Help"])


async def test_nobodys_first_roll_is_played_for_them_though_it_is_forced(world, alice, bob):
    world.dice.script = [(3, 1), (6, 5), (6, 4), (2, 1)]
    await start_match(alice, bob, "long-nardy")
    for user, dice in (alice, "6-5"), (bob, "6-4"):
        assert (user.board.screen.actor, f"to play {dice}" in user.board.text) == (user.id, True)
        await user.press("24→")
        await user.press("Done")
    assert "the only legal play" not in alice.board.text


async def test_the_queue_shows_who_waits_and_offers_the_computer_meanwhile(world):
    me, shy, named, pest = (world.user(name).dm for name in ("me", "shy", "named", "pest"))
    await named.say("/settings")
    await named.press("My name")
    for user, words in (shy, "tavla"), (named, "long live"), (pest, "nard"):
        await user.say(f"/join {words}")
    await pest.say("/block", other=me)
    await me.say("/play")
    await me.press("Find an opponent")
    assert me.messages[-2].text.splitlines()[:-1] == [
        "Waiting on other terms: 2. Choose theirs to play now.",
        "1 × Tavla, single game · Relaxed",
        "1 × Long nardy, single game · Live · Named",
    ]
    await me.press("Easy", me.messages[-2])
    assert ((await world.stored()).is_live, (await world.stored(4)).is_waiting) == (True, True)
    await world.wait(15 * MINUTE)
    assert (await world.stored(4)).end_reason == "expired"
