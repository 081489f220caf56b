"""What must hold whatever users have done."""

import re
from collections import defaultdict

from bot.engine import Phase
from bot.features.match.actions.saving import get_match
from bot.features.match.actions.views import is_behind
from storage import matches

_LEARNED_BY_ASKING = r"not modified|no text in the message|can't be deleted"
"""Only by a refusal does Telegram tell that a menu is unchanged, has a picture, or is too old to delete."""
_AFTER_A_MISHAP = (
    r"not found|blocked|kicked|upgraded|Unknown Message|Missing Access|Cannot send messages|not enough rights"
)
_DAY = 24 * 3600


def _query(stage, sql):
    return stage.run(stage.world.app.store.db.reader.fetch(sql))


def open_matches(stage):
    async def load(store):
        rows = await store.db.reader.fetch("SELECT id FROM matches WHERE status IN ('waiting', 'live') ORDER BY id")
        return [await get_match(store, match_id) for (match_id,) in rows]

    return stage.run(load(stage.world.app.store))


def _views_of(stage, stored):
    for view in stage.run(matches.views_of(stage.world.app.store.db.reader, stored.id)):
        platform, _, chat_id = view.chat.partition(":")
        rig = getattr(stage, platform)
        chat = rig.chats_by_id[chat_id if platform == "discord" else int(chat_id)]
        yield view, rig, next((m for m in rig.messages(chat.name) if str(m.id) == view.message), None)


def boards_of(stage, stored):
    return [(rig, message) for _, rig, message in _views_of(stage, stored) if message]


def check_all(monkey, thoroughly):
    stage, troubled = monkey.stage, "mishap" in monkey.acts
    assert not stage.world.errors, "\n".join(stage.world.errors)
    expected = f"{_LEARNED_BY_ASKING}|{_AFTER_A_MISHAP}" if troubled else _LEARNED_BY_ASKING
    for rig in stage.rigs:
        refused = [call for call in rig.errors if not re.search(expected, call.error)]
        assert not refused, refused
    if thoroughly:
        _check_boards(stage, troubled, monkey.forgotten)
        _check_ratings(stage)


def _check_boards(stage, troubled, forgotten):
    """Each open match waits for a person, and for a time; its boards are up to date; and no other copy has buttons."""
    current = set()
    for stored in open_matches(stage):
        assert stored.due, f"match {stored.id} would wait for ever"
        assert not stored.computer_is_thinking, f"the computer is stuck in match {stored.id}"
        shown = list(_views_of(stage, stored))
        assert shown or troubled, f"match {stored.id} is shown nowhere"
        for view, rig, message in shown:
            current.add((rig.name, view.message))
            if troubled and (view.stalled or message is None):
                continue
            assert message, f"{view} has no message"
            assert not (view.stalled or view.stale_message or is_behind(view, stored)), f"{view} is behind"
            game = stored.match.game
            if stored.is_live and game.phase is not Phase.OVER and not view.parked and view.seat in (None, game.to_act):
                turn = f":{stored.id}:{stored.match.turn}"
                assert any(turn in button.data for button in message.buttons), f"no way to go on:\n{message}"
    for rig in () if troubled else stage.rigs:
        # The bot keeps no address of a forgotten player's messages, so it cannot tidy them.
        chats = [chat for chat in list(rig.chats) if (rig, chat.removeprefix("dm:")) not in forgotten]
        for message in (message for chat in chats for message in rig.messages(chat)):
            if any(
                re.match(r"1:(finish|roll|take|accept|takeup|withdraw):", button.data) for button in message.buttons
            ):
                assert (rig.name, str(message.id)) in current, f"an old board has kept its buttons:\n{message}"


def _check_ratings(stage):
    """Each result that counts was entered once, and a player's standings of all seasons add up to their results."""
    sums = defaultdict(lambda: [0, 0.0])
    for *key, change in _query(stage, "SELECT player, community, variant, level, change FROM results"):
        sums[*key][0] += 1
        sums[*key][1] += change
    standings = "SELECT player, community, variant, level, wins + losses, score FROM standings"
    for *key, count, score in _query(stage, f"{standings} WHERE period = '' OR period LIKE 'season-%'"):
        sums[*key][0] -= count
        sums[*key][1] -= score - 1500
    assert not (wrong := {key: left for key, left in sums.items() if left[0] or abs(left[1]) > 1e-6}), wrong
    entered = {match_id for (match_id,) in _query(stage, "SELECT match_id FROM results")}
    store = stage.world.app.store
    for (match_id,) in _query(stage, "SELECT id FROM matches WHERE status = 'finished'"):
        stored = stage.run(get_match(store, match_id))
        if not stored.match.money and stored.match.winner is not None and any(stored.players):
            assert (match_id in entered) == (stored.end_reason is None), f"match {match_id}, {stored.end_reason}"


def see_everything_end(monkey):
    """With everyone gone, time alone must end every match, and leave the bot owing nothing."""
    stage = monkey.stage
    check_all(monkey, thoroughly=True)
    for _ in range(60):
        if not open_matches(stage):
            break
        monkey.wait(15 * _DAY)
        monkey.settle()
    check_all(monkey, thoroughly=True)
    assert not open_matches(stage), [stored.id for stored in open_matches(stage)]
    assert not _query(stage, "SELECT * FROM views WHERE NOT stalled")
    for status, count in _query(stage, "SELECT status, count(*) FROM matches WHERE rolls > 0 GROUP BY status"):
        monkey.done[f"matches {status}"] += count
    monkey.done["results"] += len(_query(stage, "SELECT 1 FROM results"))
