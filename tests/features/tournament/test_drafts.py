"""A tournament's draft, editing a sign-up, and words that no command may drop."""

import subprocess
import sys

import pytest

from bot.core.clocks import DAY, HOUR
from bot.engine import Refusal

from .evening import Evening, told

pytestmark = pytest.mark.usefixtures("quick_posters")


def sign_ups(user):
    return [message for message in user.messages if "Join" in message.labels]


async def press_all(user, *labels):
    draft = user.last.id
    for label in labels:
        answer = await user.press(label, user.platform.messages[draft])
    return answer


@pytest.mark.parametrize(
    ("words", "named", "is_posted"),
    [
        ('swiss 3 not rated "Cup"', {}, True),
        ("", {"format": "swiss", "name": "Cup", "length": "3"}, True),
        ("swiss Cup", {}, False),
        ("swiss 8 players", {}, False),
        ("swis", {}, False),
        ("", {"format": "swiss", "start": "20:00"}, False),
        ("", {"format": "swiss", "name": "A name that is too long to be shown whole"}, False),
    ],
)
async def test_only_what_leaves_no_doubt_is_posted_unseen(alice, words, named, is_posted):
    await alice.say(f"/tournament {words}", options=named)
    assert (bool(sign_ups(alice)), "Post" in alice.last.labels) == (is_posted, not is_posted)


async def test_a_draft_shows_what_was_read_outlasts_a_restart_and_is_posted_once(world, alice, bob):
    await alice.say("/tournament swiss Cup 8 players saturday 19:00 CET")
    draft = alice.last
    for line in ("Name: Cup", "single game · Rated", "Sat 16 Jan, 19:00 CET · in 34 hours", "not use “8 players”"):
        assert line in draft.text
    await world.restart()
    assert "belongs to someone else" in (await bob.press("Post", draft)).said
    await alice.press("Post", draft)
    assert "has been posted" in (await alice.press("Post", draft)).said
    (sign_up,) = sign_ups(alice)
    assert "Sat 16 Jan, 19:00 CET" in sign_up.text


async def test_buttons_alone_set_every_term(alice):
    await alice.say("/tournament")
    await press_all(alice, "New tournament", "Swiss", "Rounds", "4")
    await press_all(alice, "Change terms", "To 3", "More", "Friendly", "Long nardy", "Back", "Back")
    await press_all(
        alice, "Day", "▶", "Mon 25 Jan", "Hour", "00–11", "09", "Hour", ":30", "Zone", "Asia/Tehran", "Weekly"
    )
    for line in ("Swiss · 4 rounds", "Long nardy", "Friendly", "Mon 25 Jan, 09:30 Asia/Tehran", "every week"):
        assert line in alice.last.text
    await press_all(alice, "Day", "No set start", "Post")
    assert "starts when Alice says so" in sign_ups(alice)[0].text


async def test_words_change_the_draft_in_hand_and_its_older_message_posts_nothing_unseen(alice):
    await alice.say("/tournament swiss friendly 20:00 Istanbul")
    older = alice.last
    await alice.say('/tournament "Cup 5" sunday 18:00')
    for line in ("Name: Cup 5", "Swiss", "Friendly", "Sun 17 Jan, 18:00 Europe/Istanbul"):
        assert line in alice.last.text
    assert "has changed" in (await alice.press("Post", older)).said
    assert not sign_ups(alice)


async def test_a_draft_is_checked_again_when_posted_and_lapses(world, alice):
    await alice.say("/tournament swiss 09:00")
    await world.wait(2 * HOUR)
    assert "in the past" in (await alice.press("Post")).said
    await world.wait(DAY)
    assert "has lapsed" in (await alice.press("Post")).said


async def test_an_edit_calls_the_entrants_and_a_new_start_has_a_new_check_in(world):
    evening = await Evening(world, 2).open("swiss in 10m")
    ann, ben = evening.users
    assert "Ben ✓" in evening.poster.text
    await evening.direct("Edit", "Day", "Sat 16 Jan", "Change terms", "To 3", "Back", "Save")
    assert told(ann, "has been changed").pinged == [ann.id, ben.id]
    assert ("Sat 16 Jan, 08:10" in evening.poster.text, "✓" in evening.poster.text) == (True, False)
    await world.wait(HOUR)
    await evening.direct("Edit", "Knockout")
    late = ann.last
    await ann.press("Start", evening.poster)
    await ann.press("Start now")
    assert "already started" in (await ann.press("Save", late)).said
    assert (await evening.live())[0].match.length > 1


async def test_an_edit_is_refused_once_another_has_been_saved(world):
    evening = await Evening(world, 1).open("swiss")
    await evening.direct("Edit", "Knockout")
    first = evening.director.last
    await evening.direct("Edit", "Round robin", "Save")
    assert "changed something since" in (await evening.director.press("Save", first)).said
    assert "Round robin" in evening.poster.text


async def test_forgetting_a_player_deletes_their_drafts(world, alice):
    await alice.say("/tournament swiss Cup")
    await alice.say("/forget")
    await alice.press(message=alice.last, token=alice.last.buttons[0].token)
    assert not await world.app.store.db.reader.fetch("SELECT 1 FROM tournament_drafts")


async def test_a_command_names_the_words_that_it_did_not_use(world, alice, bob):
    assert "not use “tavla”" in (await alice.say("/games tavla")).said
    assert "Name one player" in (await alice.say("/block @carol", other=bob)).said
    world.computer.refusal = Refusal("No computer.")
    said = (await alice.say("/hint rollout XGID=-b----E-C---eE---c-e----B-:0:0:1:61:0:0:0:0:10")).said
    assert "not use “rollout”" in said


async def test_join_with_a_game_waits_for_an_opponent_at_it(world, alice):
    await alice.dm.say("/join long-nardy")
    stored = await world.stored()
    assert (stored.is_waiting, stored.match.variant.name) == (True, "long-nardy")


def test_an_idle_bot_does_not_load_the_date_library():
    code = "import sys, bot.features.all; sys.exit('dateparser' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code], check=False).returncode == 0


async def test_the_draft_of_an_edit_shows_the_start_that_saving_sets(world):
    evening = await Evening(world, 2).open('swiss "Cup" in 2h')
    await world.wait(10)
    await evening.direct("Edit")
    assert "in 2 hours" in evening.director.last.text
    await evening.director.say("/tournament start: in 3m")
    draft = evening.director.last.text
    await evening.director.press("Save")
    for text in draft, told(evening.director, "has been changed").text:
        assert ("Name: Cup" in text, "08:05 UTC · in 5 minutes" in text) == (True, True)


async def test_a_bare_hour_between_a_day_and_a_zone_is_asked_about(alice):
    assert "Write 08:00 or 20:00" in (await alice.say("/tournament swiss tomorrow 8 Moscow time")).said
    await alice.say("/tournament swiss tomorrow 20 Moscow time")
    assert "20:00 Europe/Moscow" in alice.last.text
