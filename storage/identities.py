"""Erasing a player, and following a group to a new id. A new column that names either belongs here too."""

import json

from . import clubs, lobby, moderation, puzzles, ratings, reports, talk, tournaments
from .backends import scrubbing
from .database import Session


async def erase_player(db: Session, player: str, username: str | None, private_chat: str) -> None:
    """Delete everything that identifies a player. Opponents keep their matches and results, against no name."""
    await ratings.lock(db, *(standing.community for standing in await ratings.standings_of(db, player)))
    for standing in await ratings.standings_of(db, player):
        await ratings.remove_standing(db, standing)
    # A card's id may hold its sender's. One that has yet to show the ending is deleted once it has.
    await db.run(
        "DELETE FROM views WHERE stalled AND chat LIKE ?"
        " AND match_id IN (SELECT id FROM matches WHERE player0 = ? UNION SELECT id FROM matches WHERE player1 = ?)",
        "telegram:~%",
        player,
        player,
    )
    await talk.erase(db, player)
    # A match that nobody else played goes too, unless a group's message still has to show that it ended.
    await db.run(
        "DELETE FROM matches WHERE player0 = ? AND player1 IS NULL"
        " AND NOT EXISTS (SELECT 1 FROM views WHERE match_id = matches.id AND views.chat != ?)",
        player,
        private_chat,
    )
    await db.run(
        "UPDATE results SET opponent = NULL, former = ? WHERE opponent = ?"
        " AND match_id IN (SELECT match_id FROM results WHERE player = ?)",
        db.secret.pseudonym(player),
        player,
        player,
    )
    for seat in (0, 1):
        await _blank(db, f"player{seat} = NULL, name{seat} = ''", f"player{seat} = ?", player)
    await _blank(db, "invited = NULL, name1 = ''", "invited IN (?, ?)", player, f"@{username or ''}")
    await _blank(db, "overruled_by = NULL, overruled_by_name = ''", "overruled_by = ?", player)
    await _blank(db, "chat = ''", "chat = ?", private_chat)
    await _drop_offered_words(db, player)
    for table in ("views", "notices"):
        await db.run(f"DELETE FROM {table} WHERE chat = ?", private_chat)
    await db.run("DELETE FROM chats WHERE id = ?", private_chat)
    await db.run("DELETE FROM reviews WHERE owner = ?", player)
    await db.run("UPDATE work SET owner = NULL WHERE owner = ?", player)
    await db.run("UPDATE questions SET player = NULL WHERE player = ?", player)
    for table in (
        "puzzles",
        "puzzles_shown",
        "puzzle_sources",
        "daily_answers",
        "question_answers",
        "results",
        "error_rates",
        "losses",
        "drills",
        "notices",
        "blocks",
        "sign_ins",
    ):
        await db.run(f"DELETE FROM {table} WHERE player = ?", player)
    await lobby.hide_blocked(db, player)
    await moderation.erase(db, player)
    await tournaments.erase(db, player)
    await db.run("DELETE FROM tournament_drafts WHERE director = ?", player)
    await clubs.erase(db, player)
    await reports.erase(db, player, username)
    await db.run("DELETE FROM players WHERE id = ?", player)
    await scrubbing.request(db)


async def _drop_offered_words(db: Session, player: str) -> None:
    """Take the player's dice words out of the challenges that never began, where they are kept under their id."""
    for match_id, stored in await db.fetch("SELECT id, dice_words FROM matches WHERE rolls = 0 AND dice_words != '{}'"):
        if player in (words := json.loads(stored)):
            del words[player]
            await _blank(db, "dice_words = ?", "id = ? AND dice_words = ?", json.dumps(words), match_id, stored)


async def _blank(db: Session, assignments: str, condition: str, *values: object) -> None:
    """Update matches and raise their versions, so that a change prepared from an old row cannot bring a name back."""
    await db.run(f"UPDATE matches SET {assignments}, version = version + 1 WHERE {condition}", *values)


async def move_chat(db: Session, old: str, new: str, address: str) -> None:
    """Re-key a group that is its own community. Its messages stay behind, so its views are posted anew."""
    await db.run("UPDATE results SET community = ? WHERE match_id IN (SELECT id FROM matches WHERE chat = ?)", new, old)
    await db.run("UPDATE matches SET chat = ?, community = ?, version = version + 1 WHERE chat = ?", new, new, old)
    await db.run(
        "UPDATE views SET chat = ?, community = ?, message = NULL, stale_message = NULL, stalled = FALSE"
        " WHERE chat = ?",
        new,
        new,
        old,
    )
    await db.run("UPDATE notices SET chat = ?, community = ?, message = NULL WHERE chat = ?", new, new, old)
    await db.run("UPDATE dailies SET chat = ?, community = ? WHERE chat = ?", new, new, old)
    await db.run("UPDATE questions SET community = ? WHERE community = ?", new, old)
    await db.run("UPDATE tournament_drafts SET community = ? WHERE community = ?", new, old)
    await tournaments.move(db, old, new)
    await clubs.move(db, old, new, address)
    await puzzles.move(db, old, new)
    await reports.move(db, old, new)
    await moderation.move(db, old, new)
    if await db.fetch("SELECT 1 FROM chats WHERE id = ?", old):
        await db.run("DELETE FROM chats WHERE id = ?", new)
        await db.run("UPDATE chats SET id = ? WHERE id = ?", new, old)
