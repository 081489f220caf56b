import pytest

from bot.core.clocks import DAY
from bot.engine import Cube
from bot.features.rating.model import rating_change
from tests.world import start_match, win


async def test_a_result_reaches_the_final_message_the_leaderboard_and_the_stats(alice, bob):
    await win(alice, bob)
    assert "Rating: ⚪ Alice 1510 (+10.0), ⚫ Bob 1490 (-10.0)" in alice.board.text
    await win(alice, bob)
    await bob.say("/leaderboard")
    assert (
        "🥇 Alice 1520?\n\u2003 2 won, 0 lost · 2 points · ▲2\n🥈 Bob 1480? ◂\n\u2003 0 won, 2 lost · 0 points · ▼2"
        in bob.last.text
    )
    await bob.say("/stats @Alice")
    assert "Rating 1520?, place 1" in bob.last.text
    assert "Head to head\nBob 2 : 0" in bob.last.text
    assert bob.last.screen.picture.data.startswith(b"\xff\xd8")


async def test_a_single_game_counts_by_its_points_up_to_eight(world, alice, bob):
    await start_match(alice, bob)
    await world.set_position("1:1 / 6:15", (2, 1), cube=Cube(8, 1))
    assert "wins 16 points" in alice.last.text
    assert "(+79.8)" in alice.last.text
    await alice.say("/stats")
    assert "Wins by gammon: 1" in alice.last.text


async def test_a_nard_series_counts_by_its_games_and_a_draw_not_at_all(world, alice, bob):
    await start_match(alice, bob, "nard")
    await world.set_position("24:pinned 4:1 / 24:1 10:3 1:1", (2, 1))
    await alice.say("/move 4/1")
    assert ("drawn" in alice.last.text, "Rating" in alice.last.text) == (True, False)
    await start_match(alice, bob, "31")
    await world.set_position("1:1 / 20:15", (2, 1))
    assert "wins 60 points" in alice.last.text
    assert "(+10.0)" in alice.last.text


async def test_games_periods_and_communities_have_their_own_tables(world, alice, bob):
    await win(alice, bob)
    world.now += 40 * DAY
    await win(bob, alice)
    await alice.say("/leaderboard")
    assert "1 won, 1 lost" in alice.last.text
    await alice.press("This month")
    assert "🥇 Bob +10\n\u2003 1 won, 0 lost" in alice.last.text
    await alice.press("Long nardy")
    assert "Bob" not in alice.last.text
    elsewhere = world.user("alice", group="other")
    await elsewhere.say("/leaderboard")
    assert "Bob" not in elsewhere.last.text
    assert "no rated results" in (await elsewhere.say("/stats", other=bob)).said
    assert "no finished match here" in (await elsewhere.say("/export")).said
    assert "only your own" in (await alice.dm.say("/stats", other=bob)).said


async def test_the_table_is_paged_and_my_own_row_is_always_shown(world, bob):
    for number in range(11):
        await win(world.user(f"p{number}"), bob)
    await bob.say("/leaderboard")
    assert "\n…\n12. Bob" in bob.last.text
    await bob.press("▶")
    assert [line.split()[0] for line in bob.last.text.splitlines()[1:-2:2]] == ["11.", "12."]


async def test_bot_wide_tables_name_only_those_who_opted_in(world, alice, bob):
    await alice.dm.say("/play easy")
    await world.set_position("1:1 / 6:14", (2, 1))
    await bob.dm.say("/leaderboard")
    await bob.dm.press("Easy")
    assert "🥇 Anonymous" in bob.dm.last.text
    await alice.dm.say("/settings")
    await alice.dm.press("My name")
    await bob.dm.press("All time")
    assert "🥇 Alice" in bob.dm.last.text


async def test_a_pairs_matches_beyond_ten_a_day_are_unrated(world, alice, bob):
    for _ in range(11):
        await win(alice, bob)
    assert ["Unrated" in message.text for message in alice.messages if message.screen.turn] == [False] * 10 + [True]
    world.now += DAY
    await win(alice, bob)
    assert "Rating" in alice.board.text


async def test_the_leaderboard_opens_on_a_table_that_has_players(alice, bob):
    await win(alice, bob, "tavla")
    await win(alice, bob, "nard friendly")
    await alice.say("/leaderboard")
    assert "Tavla" in alice.last.text
    await alice.dm.say("/leaderboard")
    assert "for invited friends" in alice.dm.last.text


@pytest.mark.parametrize(
    ("winner", "loser", "length", "gain", "loss"),
    [
        ((1500, 0), (1500, 0), 1, 9.98, -9.98),
        ((1500, 400), (1700, 400), 7, 6.86, -6.86),
        ((1700, 400), (1500, 100), 7, 3.73, -14.65),
    ],
)
def test_the_fibs_formula(winner, loser, length, gain, loss):
    assert round(rating_change(*winner, loser[0], length, won=True), 2) == gain
    assert round(rating_change(*loser, winner[0], length, won=False), 2) == loss


async def test_the_leaderboard_shows_its_choices_within_five_rows(world, alice, bob):
    await win(alice, bob)
    await alice.say("/leaderboard")
    ticks = [label for label in alice.last.labels if "✓" in label]
    assert [label.strip("✓ ") for label in ticks] == ["Backgammon", "People", "All time"]
    await alice.press("More")
    buttons = [button for row in alice.last.screen.rows for button in row]
    assert len(alice.last.screen.rows) == 5
    assert len({button.token for button in buttons}) == len(buttons)
    await alice.press("Nardshir")
    await alice.press("Hard")
    assert alice.last.text.startswith("🏆 Nardshir · Computer (hard) · All time")


async def test_stats_have_a_button_for_each_other_game(world, alice, bob):
    await win(alice, bob)
    await win(alice, bob, "long")
    await alice.say("/stats")
    for game in "Long nardy", "Backgammon":
        await alice.press(game)
        assert game in alice.last.text.splitlines()[0]
