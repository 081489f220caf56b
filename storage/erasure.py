"""Deleting everything that identifies a player. A new column that names one belongs here too."""

import json

from . import blocks, clubs, scrubbing, standings, tournaments
from .database import Session


async def erase(db: Session, player: str, username: str | None, private_chat: str) -> None:
    """Delete everything that identifies a player. Opponents keep their matches and results, against no name."""
    await standings.lock(db, *(standing.community for standing in await standings.of_player(db, player)))
    for standing in await standings.of_player(db, player):
        await standings.remove(db, standing)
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
    await _blank(db, "chat = ''", "chat = ?", private_chat)
    await _drop_offered_words(db, player)
    for table in ("views", "notices"):
        await db.run(f"DELETE FROM {table} WHERE chat = ?", private_chat)
    await db.run("DELETE FROM chats WHERE id = ?", private_chat)
    await db.run("DELETE FROM reviews WHERE owner = ?", player)
    await db.run("UPDATE work SET owner = NULL WHERE owner = ?", player)
    for table in (
        "puzzles",
        "puzzles_shown",
        "puzzle_sources",
        "daily_answers",
        "results",
        "error_rates",
        "notices",
        "blocks",
        "sign_ins",
    ):
        await db.run(f"DELETE FROM {table} WHERE player = ?", player)
    await blocks.hide(db, player)
    await tournaments.erase(db, player)
    await db.run("DELETE FROM tournament_drafts WHERE director = ?", player)
    await clubs.erase(db, player)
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
