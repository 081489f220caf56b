ALTER TABLE players ADD COLUMN auto_roll BOOLEAN NOT NULL DEFAULT FALSE;

ALTER TABLE matches ADD COLUMN friendly BOOLEAN NOT NULL DEFAULT FALSE;
ALTER TABLE matches ADD COLUMN clock TEXT;
ALTER TABLE matches ADD COLUMN rolling INTEGER NOT NULL DEFAULT 0;
ALTER TABLE matches ADD COLUMN series0 INTEGER NOT NULL DEFAULT 0;
ALTER TABLE matches ADD COLUMN series1 INTEGER NOT NULL DEFAULT 0;
ALTER TABLE matches ADD COLUMN steps_version INTEGER NOT NULL DEFAULT 0;
ALTER TABLE matches ADD COLUMN due_since DOUBLE PRECISION NOT NULL DEFAULT 0;
ALTER TABLE matches ADD COLUMN due_version INTEGER NOT NULL DEFAULT 0;
UPDATE matches SET steps_version = version WHERE id IN (SELECT match_id FROM views);
UPDATE matches SET due_since = (SELECT last_seen - downtime FROM uptime) WHERE due IS NOT NULL;
CREATE INDEX matches_never_begun ON matches (ended_at) WHERE status = 'cancelled' AND rolls = 0;

-- A game against the computer now ends when it is abandoned. Its player is warned after 27 days from today.
UPDATE matches SET due = 'warn', due_since = (SELECT last_seen - downtime FROM uptime),
    due_at = (SELECT last_seen - downtime + 27 * 86400 FROM uptime)
    WHERE status = 'live' AND level != '' AND due IS NULL;
INSERT INTO work (kind, subject, due_at, mark) SELECT 'deadline', id, due_at, 0 FROM matches WHERE due = 'warn' AND level != '';
INSERT INTO work (kind, subject, due_at, mark) VALUES ('tidying', 0, 0, 0);

-- When a platform could not be heard from, in uptime. The one that is going on has no end.
CREATE TABLE outages (
    platform TEXT NOT NULL,
    began DOUBLE PRECISION NOT NULL,
    ended DOUBLE PRECISION,
    PRIMARY KEY (platform, began)
);

-- Each game of a money session has its own result. Where the opponent has been forgotten, `former` holds their
-- pseudonym for a day.
CREATE TABLE new_results (
    match_id INTEGER NOT NULL REFERENCES matches ON DELETE CASCADE,
    game_number INTEGER NOT NULL,
    seat INTEGER NOT NULL,
    player TEXT NOT NULL,
    opponent TEXT,
    former TEXT,
    community TEXT NOT NULL,
    variant TEXT NOT NULL,
    level TEXT NOT NULL,
    won BOOLEAN NOT NULL,
    rating DOUBLE PRECISION NOT NULL,
    change DOUBLE PRECISION NOT NULL,
    capped BOOLEAN NOT NULL,
    at DOUBLE PRECISION NOT NULL,
    PRIMARY KEY (match_id, game_number, seat)
);
INSERT INTO new_results
    SELECT match_id, 0, seat, player, opponent, NULL, community, variant, level, won, rating, change, FALSE, at FROM results;
DROP TABLE results;
ALTER TABLE new_results RENAME TO results;
CREATE INDEX results_of_player ON results (player, at);
CREATE INDEX results_against_the_forgotten ON results (at) WHERE former IS NOT NULL;

ALTER TABLE standings ADD COLUMN opponents INTEGER NOT NULL DEFAULT 0;
UPDATE standings SET opponents = (
    SELECT count(DISTINCT opponent) FROM results
    WHERE results.player = standings.player AND results.community = standings.community
        AND results.variant = standings.variant AND results.level = standings.level
) WHERE level = '';

-- `blocked` is a player's id, or their pseudonym once they have been forgotten.
CREATE TABLE blocks (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    player TEXT NOT NULL,
    blocked TEXT NOT NULL,
    name TEXT NOT NULL,
    UNIQUE (player, blocked)
);
CREATE INDEX blocks_of_blocked ON blocks (blocked);

-- Without it, deleting a match reads every error rate.
CREATE INDEX error_rates_of_match ON error_rates (match_id);
