-- Who is barred from a community's games. `player` is a stored player's id, or anyone else's pseudonym.
CREATE TABLE bans (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    community TEXT NOT NULL,
    player TEXT NOT NULL,
    until DOUBLE PRECISION,
    UNIQUE (community, player)
);
CREATE INDEX bans_of_player ON bans (player);

-- A community's latest bans, lifted bans and voided results.
CREATE TABLE moderation_log (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    community TEXT NOT NULL,
    at DOUBLE PRECISION NOT NULL,
    act TEXT NOT NULL,
    admin TEXT,
    player TEXT,
    until DOUBLE PRECISION,
    match_id INTEGER
);
CREATE INDEX moderation_log_in_community ON moderation_log (community, id);
CREATE INDEX moderation_log_by_admin ON moderation_log (admin);
CREATE INDEX moderation_log_of_player ON moderation_log (player);

-- How a result was taken back, the seat that it was awarded to, and who did that.
ALTER TABLE matches ADD COLUMN overruled TEXT;
ALTER TABLE matches ADD COLUMN awarded_to INTEGER;
ALTER TABLE matches ADD COLUMN overruled_by TEXT;
ALTER TABLE matches ADD COLUMN overruled_by_name TEXT NOT NULL DEFAULT '';
CREATE INDEX matches_overruled_by ON matches (overruled_by) WHERE overruled_by IS NOT NULL;
