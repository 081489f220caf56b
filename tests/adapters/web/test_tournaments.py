"""A tournament's matches on the web board."""

import re

import pytest

from tests.features.tournament.evening import Evening

pytestmark = pytest.mark.usefixtures("quick_posters")


@pytest.mark.parametrize("platform", ["discord", "telegram"])
async def test_its_community_can_watch_wherever_a_match_is_played_and_nobody_else(site, platform):
    evening = await Evening(site, 2, platform).start()
    member, stranger = site.user("eve", platform), site.user("zed", platform, group="elsewhere")
    await member.press("Watch", evening.poster)
    listing = member.last
    assert re.search(r"Watch this match:\nhttp\S+#link=", (await member.press("Board 1")).said)
    assert re.fullmatch("1-[0-9a-f]{20}", listing.buttons[0].app.start)
    assert "Only its players" in (await stranger.press("Board 1", listing)).said


async def test_whoever_opens_their_board_has_come(site, board):
    evening = await Evening(site, 2).start()
    await (await board(await evening.room(evening.users[1]))).catch_up()
    await evening.wait(180, 120)
    assert "Ben is the champion" in evening.director.last.text
