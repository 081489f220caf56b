-- A tournament's match that its deadline stopped, and that was rated as it was ruled.
ALTER TABLE matches ADD COLUMN rated_at_deadline BOOLEAN NOT NULL DEFAULT FALSE;

-- Its result no longer counts, and its rows in `results` are gone.
ALTER TABLE matches ADD COLUMN taken_back BOOLEAN NOT NULL DEFAULT FALSE;
