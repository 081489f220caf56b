from random import Random

import pytest

from bot.engine import VARIANTS, Opened, Rolled
from bot.features.account.screens import SETTING
from bot.features.match.actions import queries
from bot.formats import read_match
from tests.engine.helpers import replay
from tests.world import play_out, start_match

from .recorded import dice_script, taps


async def play_at_random(world, variant, seed):
    """One random game through the conversation. The platform checks every screen against the limits."""
    platform, language = ("discord", "telegram")[seed % 2], ("en", "ru")[seed // 2 % 2]
    # The longest names, in the letters that count double, make the longest captions.
    users = [world.user(f"{seat}-{seed}", platform, f"group-{seed}", "🎲" * 40, language) for seat in (0, 1)]
    world.dice.script, world.dice.seed = [], f"{variant.name} {seed}"
    if seed % 3:
        for user in users:
            await user.say("/settings")
            await user.press(token=SETTING(user.id, False, "quick", "on"))
    await users[0].say(f"/play {variant.name}")
    await users[1].press(token=users[1].last.buttons[0].token)
    tapped = await play_out(users, Random(seed))
    stored = await world.stored()
    record = await queries.record_of(world.app.store, stored, stored.names)
    assert stored.match.is_over
    assert replay(record.start, record.events) == stored.match
    assert len(users[0].last.labels) == 2
    users[0].platform.messages.clear()
    return tapped


@pytest.mark.parametrize("variant", VARIANTS.values(), ids=VARIANTS)
async def test_random_games_finish_and_their_stored_history_replays_to_their_stored_state(world, variant):
    """Between them the games meet each platform in each language. benchmarks/random_games.py plays a thousand each."""
    await play_at_random(world, variant, seed=[*VARIANTS].index(variant.name))


async def test_the_real_matches_replay_by_their_buttons_at_about_three_taps_a_turn(world, shared):
    files = sorted((shared / "matches").glob("*.txt"))
    pressed = rolls = 0
    for file in files:
        record = read_match(file.read_bytes())
        users = [world.user(name, "telegram", file.stem) for name in ("ann", "ben")]
        world.dice.script = dice_script(record)
        await start_match(*users, str(record.start.length))
        for seat, label in taps(record):
            answer = await (users[seat].say(label) if label.startswith("/") else users[seat].press(label))
            assert not answer.notes, (file.name, label, answer.notes)
            pressed += "esign" not in label
        recorded, match = replay(record.start, record.events), (await world.stored()).match
        assert (match.score, match.winner) == (recorded.score, recorded.winner), file.name
        rolls += sum(isinstance(event, Opened | Rolled) for event in record.events)
    print(f"{pressed} taps for {rolls} rolls: {pressed / rolls:.3f} a turn")
    assert len(files) == 14
    assert pressed / rolls <= 3.1
