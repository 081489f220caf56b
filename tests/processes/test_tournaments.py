"""One tournament in several processes."""

import asyncio

import pytest

from tests.features.tournament.evening import Evening

from .test_races import count, settle

pytestmark = [pytest.mark.postgres, pytest.mark.usefixtures("quick_posters")]


@pytest.mark.parametrize(("format", "matches"), [("knockout", 8), ("swiss", 16), ("round-robin", 36)])
async def test_taps_and_results_in_every_process_at_once_pair_nobody_twice(worlds, format, matches):
    evening = await Evening(worlds[0], 9).open(format, join=False)

    def through(number, user):
        return type(user)(worlds[number % 3], user.person, user.chat)

    async def all_at_once(label, users):
        answers = await asyncio.gather(*(through(*each).press(label, poster) for each in enumerate(users)))
        await settle(worlds)
        return sum(not answer.notes for answer in answers)

    async def concede(number, stored):
        loser = through(number, await evening.room(next(u for u in evening.users if u.id in stored.players)))
        await loser.say("/resign")
        await loser.press("Concede")

    poster = evening.poster
    assert await all_at_once("Join", evening.users * 2) == 9
    assert await all_at_once("Start", [evening.director] * 3) == 1
    while live := await evening.live():
        assert len({player for stored in live for player in stored.players}) == 2 * len(live)
        await asyncio.gather(*(concede(*each) for each in enumerate(live)))
        await settle(worlds)
    assert await count(worlds[0], "matches") == await count(worlds[0], "tournament_matches") == matches
    assert len(evening.director.platform.threads) == matches
    assert ["is the champion" in message.text for message in evening.director.messages] == [True, True]
