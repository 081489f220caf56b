"""What an organiser gets from each Export button."""

import csv
from dataclasses import replace

import pytest

from bot.features.club.screens import EXPORT_CLUB
from bot.features.export.screens import CLUB_FILE, TOURNAMENT_FILE
from bot.features.tournament.screens.summary import EXPORT_TOURNAMENT
from bot.formats import Reading, read_match
from bot.formats.archives import read_archive
from tests.features.moderation.helpers import admin, forget, void
from tests.features.report.test_reports import agreed
from tests.features.tournament.evening import Evening
from tests.features.tournament.test_leagues import beat
from tests.world import User, win

pytestmark = pytest.mark.usefixtures("quick_posters")


async def table(user, label, *columns, separator=","):
    await user.press(label)
    rows = csv.DictReader(user.last.screen.file.data.decode("utf-8-sig").splitlines(), delimiter=separator)
    return [tuple(row[column] for column in columns) for row in rows]


def names_in(message):
    members = read_archive(message.screen.file.data, lambda data: Reading(read_match(data)))
    return {name: sorted(reading.record.names) for name, reading in members}


async def test_a_season_exports_by_division_with_reported_voided_and_forgotten(world):
    evening = await Evening(world, 4).open("league 2 divisions 3 points")
    ann, ben, cat, dan = evening.users
    root = admin(world.user("root"))
    await ann.press("Start", evening.poster)
    assert "Export" not in evening.poster.labels
    await beat(evening, ann, ben)
    await void(root, (await world.stored()).id)
    await ann.say("/tournament")
    for label in ("Show 1", "Export"):
        await ann.press(label)
    assert await table(ann, "Results", "Division", "Winner", "Outcome", "Taken back") == [
        ("1", "", "to be played", ""),
        ("2", "", "to be played", ""),
        ("1", "", "not counted", "taken back: voided by Root"),
    ]
    assert "No match that counts in this tournament" in (await ann.press("Matches")).said

    await beat(evening, ben, ann)
    played = (await world.stored()).id
    await agreed(dan, cat, "3-1")
    await forget(ann)
    await root.press("Export", evening.poster)
    assert await table(root, "Standings", "Division", "Place", "Player", "Won", "Lost", "Points") == [
        ("1", "1", "Ben", "1", "0", "2"),
        ("1", "2", "A former player", "0", "1", "1"),
        ("2", "1", "Dan", "1", "0", "2"),
        ("2", "2", "Cat", "0", "1", "1"),
    ]
    columns = ("Division", "Player 1", "Score 1", "Score 2", "Winner", "Outcome", "Reported")
    assert (await table(root, "Results", *columns))[:-1] == [
        ("1", "A former player", "0", "3", "Ben", "conceded", ""),
        ("2", "Cat", "1", "3", "Dan", "played", "yes"),
    ]
    await root.press("Matches")
    assert names_in(root.last) == {f"division-1/nardbot-{played}.mat": ["A former player", "Ben"]}

    await root.say("/club")
    await root.press("Export", root.last)
    assert await table(root, "Results", "Winner", "Reported", "Taken back") == [
        ("Dan", "yes", ""),
        ("Ben", "", ""),
        ("", "", "taken back: voided by Root"),
    ]


async def test_a_knockout_shares_places_and_a_long_archive_comes_in_parts(world, monkeypatch):
    evening = await Evening(world, 5).start("knockout long-nardy")
    await evening.finish()
    ann = evening.director
    await ann.press("Export", evening.poster)
    assert await table(ann, "Standings", "Place") == [("1",), ("2",), ("3",), ("3",), ("5",)]
    assert (await table(ann, "Results", "Outcome")).count(("bye",)) == 3
    monkeypatch.setattr("bot.features.export.archive.EVENTS_A_BATCH", 1)
    await ann.press("Matches")
    whole = names_in(ann.last)
    assert len(whole) == 4
    monkeypatch.setattr("bot.features.export.archive.MAX_MEMBERS", 3)
    await ann.press("Matches (ZIP)", [message for message in ann.messages if "Which file" in message.text][-1])
    first, second = ann.messages[-2:]
    assert (names_in(first) | names_in(second), second.screen.file.name) == (
        whole,
        "nardbot-tournament-1-matches-2.zip",
    )


async def test_a_clubs_ratings_cover_every_season_and_come_in_parts(world, alice, bob, monkeypatch):
    await alice.say("/leaderboard")
    assert "Export" not in alice.last.labels
    assert "nothing to export" in (await alice.press(token=CLUB_FILE("ratings", 0))).said
    await win(alice, world.user("odd", display="=2+2"))
    await admin(alice).say("/club")
    for label in ("New season", "Start the new season"):
        await alice.press(label)
    await win(bob, alice)
    await bob.say("/leaderboard")
    await bob.press("Export")
    assert await table(bob, "Ratings", "Season", "Place", "Player", "Rating") == [
        ("2", "1", "Bob", "1510"),
        ("2", "2", "Alice", "1490"),
        ("1", "1", "Alice", "1510"),
        ("1", "2", "'=2+2", "1490"),
    ]
    monkeypatch.setattr("bot.features.export.actions.MOST_ROWS", 1)
    assert await table(bob, "Results", "Player 2", "Rating change 2") == [("Alice", "-10.0")]
    assert await table(bob, "The next part", "Player 2", "Rating change 1") == [("'=2+2", "10.0")]
    assert not bob.last.labels
    olga = world.user("olga", language="ru")
    await olga.press(token=EXPORT_CLUB())
    assert await table(olga, "Результаты", "Изменение рейтинга 1", separator=";") == [("10,0",)]


async def test_nobody_gets_what_they_could_not_read(world):
    evening = await Evening(world, 2).start()
    await evening.finish()
    entrant, outsider = evening.director.dm, world.user("zoe", group="elsewhere")
    for user in (entrant, outsider, outsider.dm):
        await user.say("/help")
    for user in (outsider, outsider.dm):
        assert "another chat" in (await user.press(token=TOURNAMENT_FILE(1, "standings"))).said
    assert "nothing to export" in (await outsider.press(token=CLUB_FILE("results", 0))).said
    await entrant.press(token=EXPORT_TOURNAMENT(1))
    assert entrant.last.labels == ["Standings (CSV)", "Results (CSV)"]
    for token in (TOURNAMENT_FILE(1, "matches"), CLUB_FILE("ratings", 0)):
        assert "in the group or the server" in (await entrant.press(token=token)).said


async def test_a_renamed_player_has_one_name_in_the_results(world, alice, bob):
    await win(alice, bob)
    renamed = User(world, replace(alice.person, name="Alicia"), alice.chat)
    await win(renamed, bob)
    await bob.say("/leaderboard")
    await bob.press("Export", bob.last)
    assert await table(bob, "Results", "Player 1", "Winner") == [("Alicia", "Alicia")] * 2
