-- The match was played over the board. It has a score and no moves.
ALTER TABLE matches ADD COLUMN reported BOOLEAN NOT NULL DEFAULT FALSE;

-- How many of its results were reported.
ALTER TABLE standings ADD COLUMN reported INTEGER NOT NULL DEFAULT 0;

-- A score that waits for its confirmation, and for a week afterwards. `opponent` is an id or a lower-case @username.
CREATE TABLE reports (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    state TEXT NOT NULL,
    chat TEXT NOT NULL,
    topic TEXT NOT NULL,
    community TEXT NOT NULL,
    language TEXT,
    reporter TEXT NOT NULL,
    opponent TEXT NOT NULL,
    name0 TEXT NOT NULL,
    name1 TEXT NOT NULL,
    variant TEXT NOT NULL,
    length INTEGER NOT NULL,
    friendly BOOLEAN NOT NULL,
    score0 INTEGER NOT NULL,
    score1 INTEGER NOT NULL,
    changed_at DOUBLE PRECISION NOT NULL,
    tournament_id INTEGER NOT NULL,
    pairing INTEGER NOT NULL,
    director TEXT,
    match_id INTEGER
);
CREATE INDEX reports_in_community ON reports (community);
CREATE INDEX reports_by_reporter ON reports (reporter);
CREATE INDEX reports_by_opponent ON reports (opponent);
CREATE INDEX reports_by_director ON reports (director) WHERE director IS NOT NULL;
