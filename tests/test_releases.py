"""What users stored with a release opens, whole, in this one, and the buttons that it posted still work."""

import json
import shutil
from collections import Counter
from functools import partial
from pathlib import Path
from random import Random

import pytest

from bot.core.people import Chat
from bot.features.match.actions import queries, sign_ins
from bot.features.match.model.fair_dice import Proof, commitment, rolls_in
from bot.features.rating.actions.taking_back import take_back
from bot.features.rating.model import tally_of
from bot.messaging.screen import Screen

from .engine.helpers import replay
from .features.coach.helpers import Coach
from .features.tournament.evening import Evening
from .world import Message, World, play_out

FIXTURES = Path(__file__).with_name("fixtures")
RELEASED_GAMES = ("backgammon", "long-nardy", "nard", "nardshir")
SCHEMAS = sorted(path.stem for path in FIXTURES.glob("schema-*.db"))
YEAR = 365 * 86400
ONWARD = ("Done", "Roll", "Play it anyway")


@pytest.fixture(params=SCHEMAS)
async def world(request, tmp_path, unpainted):
    shutil.copyfile(FIXTURES / f"{request.param}.db", tmp_path / "nardbot.db")
    notes = json.loads((FIXTURES / f"{request.param}.json").read_text("utf-8"))
    world = World(tmp_path / "nardbot.db", Coach())
    world.token = notes.get("token")
    world.now, world.posted, world.dice.seed = notes["now"] + YEAR, notes["messages"], None
    for posted in world.posted:
        chat = Chat(*posted["chat"])
        posted["message"] = Message(posted["id"], chat, Screen(()), [])
        world.platforms[chat.platform].messages[posted["id"]] = posted["message"]
    async with world:
        yield world


def user_at(world, posted, name):
    return world.user(name, posted["chat"][0]).at(posted["message"].chat)


async def test_every_history_replays_to_its_state_with_the_dice_of_its_seed(world):
    kinds = set()
    for (match_id,) in await world.app.store.db.reader.fetch("SELECT id FROM matches"):
        stored = await world.stored(match_id)
        record = await queries.record_of(world.app.store, stored, stored.names)
        assert replay(record.start, record.events).game.position == stored.match.game.position
        Proof(commitment(stored.dice.seed), stored.dice.seed, stored.dice.seat_words, rolls_in(record.events)).verify()
        kinds.add((stored.match.variant.name, stored.status))
    assert kinds >= {(name, status) for name in RELEASED_GAMES for status in ("live", "finished")}


async def test_live_games_go_on_from_their_posted_buttons(world):
    boards = [posted for posted in world.posted if posted["actor"]]
    assert len(boards) >= 6
    for posted in boards:
        user = user_at(world, posted, posted["actor"].partition(":")[2])
        token = [token for label, token in posted["buttons"].items() if "→" in label or label in ONWARD][-1]
        assert not (await user.press(token=token, message=posted["message"])).notes
        assert user.board.id == posted["id"]
    solo = world.user("eve").dm
    await play_out([solo], Random(1))
    assert "Rating" in solo.last.text


async def test_ratings_and_reviews_are_still_there(world):
    for name in RELEASED_GAMES:
        ann = world.user("ann", "discord", f"finished-{name}")
        await ann.say("/stats")
        assert "Latest reviews" in ann.last.text
        await ann.say("/review")
        assert "Review: " in ann.last.text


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


async def test_every_other_posted_button_is_still_understood(world):
    pressed = 0
    for posted in world.posted:
        for token in [] if posted["actor"] else posted["buttons"].values():
            world.platforms[posted["chat"][0]].messages[posted["id"]] = posted["message"]
            answer = await user_at(world, posted, "ann").press(token=token, message=posted["message"])
            assert not any(words in answer.said for words in ("do not recognise", "went wrong", "belongs to someone"))
            pressed += 1
    assert pressed > 30


@pytest.mark.parametrize("world", [name for name in SCHEMAS if name != "schema-1"], indirect=True)
async def test_a_club_goes_on_with_its_tournament_puzzles_and_web_boards(world, quick_posters):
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
    signed_in = await sign_ins.signed_in(world.app.store, world.token)
    assert signed_in.player == ann.id
    assert (await world.stored(signed_in.match_id)).clock
