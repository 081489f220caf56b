-- The link of the group's question or daily puzzle that is before the player, so that a typed play can answer it.
ALTER TABLE puzzles_shown ADD COLUMN link TEXT;
