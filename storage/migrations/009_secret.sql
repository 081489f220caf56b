-- Tells whether a secret is the one that keyed this database's pseudonyms. While it is empty, they are not keyed yet.
CREATE TABLE secret (fingerprint TEXT NOT NULL);

-- A row for each erasure whose bytes may still be in SQLite's files.
CREATE TABLE erasures (id INTEGER PRIMARY KEY AUTOINCREMENT);

-- When someone who is not stored was blocked. The list shows it in place of their name.
ALTER TABLE blocks ADD COLUMN unnamed_since DOUBLE PRECISION;

-- Until a match begins, its dice words are kept under their players' ids.
CREATE INDEX matches_with_offered_words ON matches (id) WHERE rolls = 0 AND dice_words != '{}';

-- These last for minutes, and their names are unkeyed.
DELETE FROM buckets;
DELETE FROM errands;
DELETE FROM lanes;

-- Those who were stored only for being shown the list of languages.
DELETE FROM players
    WHERE offered_languages AND language IS NULL AND theme = 'wood' AND reminders
        AND NOT (home_left OR quick_play OR listed OR auto_roll)
        AND NOT EXISTS (SELECT 1 FROM matches WHERE player0 = players.id)
        AND NOT EXISTS (SELECT 1 FROM matches WHERE player1 = players.id)
        AND NOT EXISTS (SELECT 1 FROM entrants WHERE player = players.id)
        AND NOT EXISTS (SELECT 1 FROM tournaments WHERE director = players.id)
        AND NOT EXISTS (SELECT 1 FROM directors WHERE player = players.id)
        AND NOT EXISTS (SELECT 1 FROM reviews WHERE owner = players.id)
        AND NOT EXISTS (SELECT 1 FROM notices WHERE player = players.id)
        AND NOT EXISTS (SELECT 1 FROM puzzles WHERE player = players.id)
        AND NOT EXISTS (SELECT 1 FROM puzzles_shown WHERE player = players.id)
        AND NOT EXISTS (SELECT 1 FROM daily_answers WHERE player = players.id)
        AND NOT EXISTS (SELECT 1 FROM blocks WHERE player = players.id);
