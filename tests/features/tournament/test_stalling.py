"""A match that reaches its deadline goes against whoever held it up."""

import pytest

from bot.core.clocks import MINUTE
from bot.features.match.model.terms import Terms
from bot.features.tournament.actions import queries
from bot.features.tournament.model.options import timing_of

from .evening import Evening, told

pytestmark = pytest.mark.usefixtures("quick_posters")

ANN_LEADS_THE_RACE = ("6:5 5:5 / 13:5 8:5", "13:5 8:5 / 6:5 5:5")
"""By the seat that is on roll."""


async def both_have_come(world):
    evening = await Evening(world, 2).start()
    ann, ben = [await evening.room(user) for user in evening.users]
    await evening.wait(180)
    for user in (ann, ben):
        await user.press("I'm here", told(ann, "is waiting"))
    return evening, ann


async def test_time_used_leaves_out_the_wait_to_come_and_downtime(world):
    await both_have_come(world)
    await world.wait(MINUTE)
    await world.restart(down_for=20 * MINUTE)
    await world.wait(MINUTE)
    await world.set_position(ANN_LEADS_THE_RACE[1], (2, 1), mover=1)
    assert await queries.minutes_used(world.app.store, (await world.stored()).id) == (2, 0)


@pytest.mark.parametrize(
    ("minutes", "ruling", "champion", "rated"),
    [
        ((3.5, 0.5), "Ann has used clearly more time, and loses", "Ben", "Ann 1490"),
        ((2.2, 1.8), "Ann was ahead, and wins", "Ann", "is rated"),
    ],
)
async def test_a_lead_wins_only_for_one_who_has_not_stalled(world, minutes, ruling, champion, rated):
    evening, ann = await both_have_come(world)
    turn = 0
    while await evening.live():
        await world.set_position(ANN_LEADS_THE_RACE[turn % 2], (2, 1), mover=turn % 2)
        await evening.wait(minutes[turn % 2] * MINUTE)
        turn += 1
    assert told(ann, ruling)
    assert f"{champion} is the champion" in evening.director.last.text
    assert rated in ann.board.text


@pytest.mark.parametrize(("minutes", "seat"), [((27, 18), 0), ((18, 27), 1), ((26, 19), None), ((4, 0), None)])
def test_clearly_more_is_half_as_much_again_and_a_tenth_of_the_match(minutes, seat):
    assert timing_of(Terms(pace="live")).slower_seat([each * MINUTE for each in minutes]) == seat
