-- The match began where the bot could not warn both players, and so has no time limit and is not rated.
ALTER TABLE matches ADD COLUMN untimed BOOLEAN NOT NULL DEFAULT FALSE;
