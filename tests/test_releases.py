"""What users stored with a release opens, whole, in this one, and the buttons that it posted still work."""

import json
import re
import shutil
import sqlite3
from collections import Counter, defaultdict
from contextlib import closing
from dataclasses import replace
from functools import partial
from pathlib import Path
from random import Random

import pytest

from bot.computer import Rollout
from bot.core.clocks import DAY, MINUTE
from bot.core.people import Chat
from bot.engine import Refusal
from bot.features.guest import actions as guests
from bot.features.match.actions import queries, sign_ins
from bot.features.match.model.fair_dice import Proof, commitment, rolls_in
from bot.features.rating.actions.taking_back import take_back
from bot.features.rating.model import tally_of
from bot.messaging.screen import Screen
from storage import Server, open_database, secret
from storage.secret import SecretSource

from .engine.helpers import replay
from .features.coach.helpers import Coach
from .features.moderation.helpers import admin
from .features.talk.test_talk import heard, types
from .features.tournament.evening import Evening, told
from .fixtures.clubs import league_of
from .fixtures.study import answer_anyhow
from .postgres import columns_in, copy_unmigrated, database_for, query, secret_file
from .world import Message, World, play_out

FIXTURES = Path(__file__).with_name("fixtures")
RELEASED_GAMES = ("backgammon", "long-nardy", "nard", "nardshir")
SCHEMAS = sorted(int(path.stem.removeprefix("schema-")) for path in FIXTURES.glob("schema-*.db"))
YEAR = 365 * DAY
ONWARD = "→|…|^(Done|Roll|Play it anyway)$"


class Thrifty(Coach):
    async def roll_out(self, match, trials, asker):
        yield Rollout(trials)
        raise Refusal("This computer does not roll out.")


def since(first):
    """Run a test on the fixtures from this schema on."""
    return pytest.mark.parametrize("schema", [each for each in SCHEMAS if each >= first])


@pytest.fixture
def notes(schema):
    return json.loads((FIXTURES / f"schema-{schema}.json").read_text("utf-8"))


@pytest.fixture
def path(schema, notes, tmp_path):
    """A copy of the fixture, with its secret beside it as its host would have. A server gets it at its own schema."""
    path = shutil.copyfile(FIXTURES / f"schema-{schema}.db", tmp_path / "nardbot.db")
    if "secret" in notes:
        secret_file(path).write_text(notes["secret"], "utf-8")
    database_for(path, copy_unmigrated)
    return path


@pytest.fixture
def down_for():
    return YEAR


# Drafts, links, requests and reports do not last a year.
soon_after = pytest.mark.parametrize("down_for", [MINUTE])


@pytest.fixture
async def world(path, notes, down_for, unpainted, quick_posters):
    world = World(path, Thrifty())
    world.now, world.posted, world.dice.seed = notes["now"] + down_for, notes["messages"], None
    for posted in world.posted:
        chat = Chat(*posted["chat"])
        posted["message"] = Message(posted["id"], chat, Screen(()), [])
        world.platforms[chat.platform].messages[posted["id"]] = posted["message"]
    async with world:
        yield world


def user_at(world, posted, name):
    chat = posted["message"].chat
    return world.user(name, chat.platform).at(replace(chat, card=posted["id"]) if chat.is_visited else chat)


async def press_posted(user, label, words=""):
    """Press a button of the newest message in the user's chat that the fixture posted with it and with these words."""
    *_, posted = (
        each
        for each in user.world.posted
        if each["message"].chat.is_same(user.chat) and label in each["buttons"] and words in each["text"]
    )
    user = user_at(user.world, posted, user.person.username)
    return await user.press(token=posted["buttons"][label], message=posted["message"])


def as_migrated(schema, table, row, key):
    """What the scripts in storage/migrations, and the first start with a secret, say becomes of a row."""
    if schema < 2:
        renamed = {"kind": "origin", "words": "dice_words", "game": "game_number" if table == "views" else "variant"}
        if table == "matches":
            row["place"] = "shared" if row["kind"] == "challenge" else "private"
            row["kind"] = {"moved": "challenge", "computer": "direct"}.get(row["kind"], row["kind"])
        row = {renamed.get(column, column): value for column, value in row.items()}
        table = "uptime" if table == "clock" else table
    if schema < 3 and table == "matches" and row["status"] == "live" and row["level"] and not row["due"]:
        row["due"] = "warn"
        del row["due_at"]
    if schema < 9 and table == "seen":
        row["event"] = key.pseudonym(row["event"])
    return table, row


@since(1)
async def test_every_row_survives_the_migration(schema, path):
    with closing(sqlite3.connect(path)) as file:
        file.row_factory = sqlite3.Row
        before = [(table, dict(row)) for table in columns_in(file) for row in file.execute(f"SELECT * FROM {table}")]
    database = database_for(path)
    version = "SELECT version FROM nardbot_schema" if isinstance(database, Server) else "PRAGMA user_version"
    assert query(database, version)[0][0] == schema

    async with open_database(database) as db:
        await secret.attach(db, SecretSource(secret_file(path)))
        expected = defaultdict(Counter)
        # An erasure's row goes once the file is scrubbed, which opening it does.
        for table, row in (as_migrated(schema, *each, db.secret) for each in before if each[0] != "erasures"):
            expected[table, ", ".join(row)][*row.values()] += 1
        for (table, columns), rows in expected.items():
            found = Counter(map(tuple, await db.reader.fetch(f"SELECT {columns} FROM {table}")))
            assert not rows - found, table


@since(1)
async def test_every_history_replays_to_its_state_with_the_dice_of_its_seed(world):
    kinds = set()
    for (match_id,) in await world.app.store.db.reader.fetch("SELECT id FROM matches"):
        stored = await world.stored(match_id)
        record = await queries.record_of(world.app.store, stored, stored.names)
        assert replay(record.start, record.events).game.position == stored.match.game.position
        Proof(commitment(stored.dice.seed), stored.dice.seed, stored.dice.seat_words, rolls_in(record.events)).verify()
        kinds.add((stored.match.variant.name, stored.status))
    assert kinds >= {(name, status) for name in RELEASED_GAMES for status in ("live", "finished")}


@since(1)
async def test_live_games_go_on_from_their_posted_buttons(world):
    boards = [posted for posted in world.posted if posted["actor"]]
    assert len(boards) >= 6
    for posted in boards:
        user = user_at(world, posted, posted["actor"].partition(":")[2])
        token = [token for label, token in posted["buttons"].items() if re.search(ONWARD, label)][-1]
        assert not (await user.press(token=token, message=posted["message"])).notes
        assert user.board.id == posted["id"]
    solo = world.user("eve").dm
    await play_out([solo], Random(1))
    assert "Rating" in solo.last.text


@since(1)
async def test_ratings_and_reviews_are_still_there(world):
    for name in RELEASED_GAMES:
        ann = world.user("ann", "discord", f"finished-{name}")
        await ann.say("/stats")
        assert "Latest reviews" in ann.last.text
        await ann.say("/review")
        assert "Review: " in ann.last.text


@since(1)
async def test_stored_results_recount_to_their_tables_and_can_be_taken_back(world):
    store, db, counted = world.app.store, world.app.store.db.reader, Counter()
    rows = await db.fetch("SELECT match_id, game_number, seat FROM results")
    for match_id, game_number, seat in rows:
        tally = await tally_of(db, await world.stored(match_id), game_number)
        counted.update(experience=tally.length, points=tally.points[seat], gammons=tally.gammons[seat])
    in_months = "SELECT sum(experience), sum(points), sum(gammons) FROM standings WHERE period LIKE '2%'"
    assert [*counted.values()] == [*(await db.fetch(in_months))[0]]

    ended = "SELECT DISTINCT id FROM results JOIN matches ON id = match_id WHERE ended_at IS NOT NULL"
    for (match_id,) in await db.fetch(ended):
        assert await store.run(None, partial(take_back, match_id=match_id, chat=world.user("ann").chat))
    [(left,)] = await db.fetch("SELECT count(*) FROM results")
    [(in_tables,)] = await db.fetch("SELECT coalesce(sum(wins + losses), 0) FROM standings")
    assert (await db.fetch(ended), in_tables) == ([], 2 * left)


@since(1)
async def test_every_other_posted_button_is_still_understood(world):
    pressed = 0
    for posted in world.posted:
        for token in [] if posted["actor"] else posted["buttons"].values():
            world.platforms[posted["chat"][0]].messages[posted["id"]] = posted["message"]
            user = user_at(world, posted, (posted.get("owner") or ":ann").partition(":")[2])
            answer = await user.press(token=token, message=posted["message"])
            assert not any(words in answer.said for words in ("do not recognise", "went wrong", "belongs to someone"))
            pressed += 1
    assert pressed > 30


@since(8)
async def test_a_club_goes_on_with_its_tournament_puzzles_and_web_boards(world, notes):
    evening = Evening(world, 4)
    ann = evening.director
    await ann.say("/stats")
    assert "🏆" in ann.last.text
    await ann.dm.say("/puzzle")
    assert "from a match of yours" in ann.dm.last.text
    world.platforms["discord"].threads |= {
        Chat("discord", stored.chat.id, "club", parent="club"): "" for stored in await evening.live()
    } | {Chat("discord", f"old-{number}"): "" for number in range(9)}
    await evening.finish()
    assert any("Ann is the champion of Swiss" in message.text for message in ann.messages)

    world.now -= YEAR
    signed_in = await sign_ins.signed_in(world.app.store, notes["token"])
    assert signed_in.player == ann.id
    assert (await world.stored(signed_in.match_id)).clock


@since(9)
@soon_after
async def test_a_league_a_closed_event_and_a_draft_go_on(world):
    league = league_of(world)
    lea, _, ned, _ = league.users
    await press_posted(ned, "Ready", "Lea is ready")
    await league.lose(ned)
    assert lea.last.text.splitlines() == [
        "🏆 Mia is the champion of League!",
        "↑ Up to division 1: Lea",
        "↓ Down to division 2: Oli",
    ]
    assert "already has its next season" in (await press_posted(lea, "Next season")).said

    pam = world.user("pam", "discord", "closed")
    await press_posted(pam, "Admit")
    assert told(pam, "2 players\nPam, Rex")
    pam = world.user("pam", "discord", "draft")
    await press_posted(pam, "Post")
    assert ("Cup" in pam.last.text, "Join" in pam.last.labels) == (True, True)


@since(9)
@soon_after
async def test_reports_bans_and_the_log_stand_and_the_forgotten_are_still_known(world):
    root, una, wes, yan, zed = (world.user(name, "discord", "pub") for name in ("root", "una", "wes", "yan", "zed"))
    await press_posted(wes, "Confirm", "Una reports")
    assert "Rating: Una" in told(wes, "Wes has confirmed it").text
    await una.say("/history")
    assert "Una beat Vic 5 : 3" in una.last.text
    await press_posted(una, "Admins' log")
    assert all(words in una.last.text for words in ("voided a result: Wes beat Vic", "banned Yan", "A former player"))
    for user in (yan, zed):
        assert "banned" in (await user.say("/play")).said
    assert "not taking matches" in (await world.user("zed").say("/play", other=una)).said
    await admin(root).say("/history", other=wes)
    assert "voided by Root" in root.last.text


@since(9)
@soon_after
async def test_cards_guests_and_talk_go_on(world, notes):
    store = world.app.store
    await press_posted(world.user("7002", "telegram").at(Chat.visited("telegram", "inline")), "Accept")
    accepted = await world.stored()
    assert (accepted.players, accepted.match.variant.name) == (("telegram:7001", "telegram:7002"), "long-nardy")

    playing = await guests.match_of(store, notes["guest token"])
    assert (playing.is_live, playing.names) == (True, ("Hal", "Guest"))
    link, token = notes["guest link"], sign_ins.GUEST_TOKEN + "1" * 32
    await guests.take_seat(store, await guests.look(store, link, world.now), link, token, "Late", "en", "web:late")
    assert (await guests.match_of(store, token)).names == ("Ida", "Late")

    await types(world.user("tia", "telegram").dm, "hello again")
    assert heard(world.user("tom").dm) == ["💬 Tia: hello again"]


@since(9)
@soon_after
async def test_progress_uploads_questions_and_puzzles_go_on(world):
    ben = world.user("ben").dm
    await press_posted(ben, "Show the answer")
    assert "Best: " in told(ben, "In the match you chose").text
    await ben.say("/progress backgammon")
    await ben.press(next(label for label in ben.last.labels if label.startswith("Drill")))
    assert "Show the answer" in ben.last.labels

    sam, val = (world.user(name, "discord", "study") for name in ("sam", "val"))
    await sam.dm.say("/progress")
    await sam.dm.press("My uploads")
    assert "1. Ann ✓ – Ben" in sam.dm.last.text
    await press_posted(val, "Answer")
    await answer_anyhow(val)
    assert " of 2 got it right." in val.last.text

    for seconds in (DAY, MINUTE):
        await world.wait(seconds)
    assert " of 1 got it right." in told(world.user("ben"), "Best: ").text
