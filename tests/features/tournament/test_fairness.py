"""Leavers, no-shows, rematches and ties, as their players meet them."""

import pytest

from bot.features.tournament.actions import queries
from bot.features.tournament.model.standings import standings
from bot.features.tournament.screens import picture
from bot.i18n.language import language

from .evening import Evening, told

pytestmark = pytest.mark.usefixtures("quick_posters")


async def tournament_of(world):
    return (await queries.find(world.app.store, 1)).tournament


async def leave(evening, user):
    await user.press("Leave", evening.poster)
    await user.press("Leave the tournament")


async def play(evening, is_loser):
    """To the end. `is_loser` is given a player and their opponent, the later to have joined first."""
    while live := await evening.live():
        earlier, later = (user for user in evening.users if user.id in live[0].players)
        await evening.lose(later if is_loser(later, earlier) else earlier)


async def test_six_players_have_four_rounds_without_a_rematch(world):
    evening = await Evening(world, 6).start("swiss 4 rounds")
    ann, ben, cat, dan, eve, fay = evening.users
    await evening.lose(dan, eve, fay, ann, cat, eve)
    await play(evening, lambda player, _: player not in (ben, dan, fay))
    assert len({frozenset(each.entrants) for each in (await tournament_of(world)).pairings}) == 12


async def test_a_rematch_that_cannot_be_avoided_says_so(world):
    evening = await Evening(world, 4).start("swiss 3 rounds")
    ann, ben, cat, dan = evening.users
    await leave(evening, cat)
    await leave(evening, dan)
    assert "rematch" not in evening.poster.text
    await evening.lose(ben)
    assert "could avoid a rematch" in evening.poster.text
    assert told(await evening.room(ann), "could avoid a rematch")


async def test_a_round_robins_early_leaver_does_not_decide_its_champion(world):
    evening = await Evening(world, 6).start("round-robin")
    ann, *_, eve, fay = evening.users
    await evening.lose(ann)
    await leave(evening, fay)
    await play(evening, lambda player, other: (player, other) != (eve, ann))
    assert "Ann is the champion" in ann.last.text
    assert "before playing half of their matches are not counted" in ann.last.text
    assert [each[:2] for each in standings(await tournament_of(world))][:2] == [(0, 3), (1, 3)]


async def test_a_match_conceded_by_leaving_keeps_its_score_but_is_not_played(world):
    evening = await Evening(world, 4).start("round-robin 3")
    _, _, cat, dan = evening.users
    await evening.lose(dan, cat)
    await leave(evening, dan)
    tournament = await tournament_of(world)
    conceded = tournament.pairings_of(3)[1]
    assert (sorted(conceded.score), "conc. 0" in picture._marks(conceded, language())) == ([0, 3], True)
    assert standings(tournament)[0][:2] == (1, 1)
    assert "are not counted" in evening.poster.text


async def test_a_match_conceded_by_leaving_counts_in_the_score_difference(world):
    evening = await Evening(world, 4).start("swiss 5")
    await leave(evening, evening.users[2])
    assert [each.tie_breaks[2] for each in standings(await tournament_of(world))] == [5, 0, 0, -5]


async def miss(evening, absent):
    """Let the time run out on one player of the only match in progress. Returns them in its room."""
    (stored,) = await evening.live()
    (other,) = (user for user in evening.users if user.id in stored.players and user is not absent)
    room = await evening.room(absent)
    await evening.world.set_position("6:5 5:5 / 6:5 5:5", (2, 1), mover=stored.seat_of(absent.id))
    await evening.wait(180)
    await other.at(room.chat).press("I'm here")
    await evening.wait(120)
    return room


@pytest.mark.parametrize("comes_back", [True, False])
async def test_a_round_robins_no_show_has_time_to_join_again(world, comes_back):
    evening = await Evening(world, 3).start("round-robin")
    ann, ben, cat = evening.users
    room = await miss(evening, cat)
    assert "Their other matches wait" in told(room, "Cat did not come").text
    await evening.lose(ben)
    await evening.wait(200)
    assert (await evening.live(), "kept open for no-shows" in evening.poster.text) == ([], True)
    if comes_back:
        await room.press("Join again")
        assert await evening.pairs() == ["ann cat"]
    else:
        await evening.wait(100)
        assert "Ann is the champion" in ann.last.text


async def test_a_swiss_that_is_ending_does_not_offer_to_join_again(world):
    evening = await Evening(world, 3).start("swiss 2 rounds")
    ruling = told(await miss(evening, evening.users[1]), "Ben did not come")
    assert (ruling.labels, ruling.text.endswith("is withdrawn.")) == ([], True)


async def test_a_tie_that_the_seed_settles_says_so(world):
    evening = await Evening(world, 4).start("swiss 1 rounds")
    await evening.finish()
    assert "Places 1–2, 3–4 are level on every tie-break, and go by seed." in evening.director.last.text


async def test_namesakes_get_different_buttons(world):
    evening = Evening(world, 1)
    evening.users += [world.user(name, display="Sam " * 8) for name in ("sam", "s" * 30, "samuel")]
    await evening.start("round-robin")
    admin = world.user("zed")
    admin.platform.admins.add(admin.id)
    await evening.direct("Drop a player", by=admin)
    assert len({label for label in admin.last.labels if label.startswith("Sam")}) == 3
    await evening.direct("Award a match", by=admin)
    assert len({label for label in admin.last.labels if "Sam" in label}) == 6
