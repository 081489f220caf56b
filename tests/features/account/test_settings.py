from bot.core.people import Chat, Person
from tests.postgres import everything
from tests.world import User, start_match, win


async def test_a_private_board_follows_its_players_settings(alice):
    me = alice.dm
    await me.say("/settings")
    await me.press("Theme")
    assert me.last.labels == ["wood", "dark", "high contrast"]
    await me.press("dark")
    await me.press("Home")
    await me.say("/play easy")
    assert (me.last.scene.theme, me.last.scene.home_left) == ("dark", True)


async def test_the_language_follows_the_client_unless_the_settings_say_otherwise(world):
    me = world.user("ivan", language="ru-RU").dm
    await me.say("/play нарды 5 легко")
    assert "Длинные нарды, матч до 5 очков" in me.last.text
    await me.say("/settings")
    await me.press("Язык")
    await me.press("English")
    assert "Your settings" in me.last.text


async def test_a_groups_board_uses_the_groups_settings_which_an_admin_changes(world, alice, bob):
    await alice.say("/settings")
    await alice.press("Theme")
    await alice.press("dark")
    assert "Only an admin" in (await alice.press("This group")).said
    alice.platform.admins.add(alice.id)
    for label in ("This group", "Language", "Русский"):
        await alice.press(label)
    await alice.say("/play", other=bob)
    await bob.press("Принять")
    assert (bob.last.rows[0], bob.last.scene.theme) == (["Отменить", "Готово"], "wood")
    assert (await bob.press("8→5")).said == "It is not your turn."


async def test_forget_leaves_no_trace_of_a_player_and_opponents_keep_their_results(world, bob, carol):
    leaver = User(world, Person("discord:31337", "Zebedee", "zebedee_user"), bob.chat)
    await win(bob, leaver)
    await leaver.dm.say("/play easy")
    await leaver.dm.say("/join")
    await carol.say("/play @zebedee_user")
    await leaver.at(Chat("discord", "second", "club")).say("/play")
    await start_match(leaver, bob)
    await world.set_position("6:5 5:5 / 6:5 5:5", (2, 1))

    await leaver.say("/forget")
    await leaver.press("Cancel", leaver.last)
    assert (await world.stored()).is_live
    await leaver.say("/forget")
    await leaver.press("Delete my data")
    assert "A former player concedes" in bob.board.text
    stored = everything(world.settings.database).lower()
    assert "zebedee" not in stored
    assert "31337'" not in stored
    await bob.say("/stats")
    assert "2 won, 0 lost" in bob.last.text
    assert "A former player 2 : 0" in bob.last.text
    assert "no longer here" in (await bob.press("Rematch")).said
