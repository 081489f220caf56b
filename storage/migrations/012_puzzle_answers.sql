-- Whether the blunder is the player's own, or one that they kept from another's play. Null where it is not known.
ALTER TABLE puzzles ADD COLUMN is_own BOOLEAN;
-- The latest answer, by which its verdict can be shown again. Null if the player asked to be shown.
ALTER TABLE puzzles ADD COLUMN last_answer TEXT;
