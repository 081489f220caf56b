-- Whether the blunder is known to be the player's own, and not one that they kept from another's play.
ALTER TABLE puzzles ADD COLUMN is_own BOOLEAN NOT NULL DEFAULT FALSE;
-- The latest answer, by which its verdict can be shown again. Null if the player asked to be shown.
ALTER TABLE puzzles ADD COLUMN last_answer TEXT;
