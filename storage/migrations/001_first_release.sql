-- Ids of players, chats and communities begin with their platform: 'discord:1234'.
-- Times are seconds since 1970, except due_at, which is on the clock that stands still while the bot is down.

CREATE TABLE clock (
    last_seen DOUBLE PRECISION NOT NULL,
    downtime DOUBLE PRECISION NOT NULL
);

CREATE TABLE players (
    id TEXT PRIMARY KEY,
    name TEXT NOT NULL,
    username TEXT,
    client_language TEXT,
    language TEXT,
    theme TEXT NOT NULL,
    home_left BOOLEAN NOT NULL,
    quick_play BOOLEAN NOT NULL,
    reminders BOOLEAN NOT NULL,
    listed BOOLEAN NOT NULL
);
CREATE INDEX players_by_username ON players (username) WHERE username IS NOT NULL;

-- A chat's last choice of terms, or a community's look. On Telegram one row is both.
CREATE TABLE chats (
    id TEXT PRIMARY KEY,
    game TEXT,
    length INTEGER NOT NULL,
    pace TEXT,
    language TEXT,
    theme TEXT NOT NULL,
    home_left BOOLEAN NOT NULL
);

-- AUTOINCREMENT, because posted buttons name a match for ever and its id must never be reused.
CREATE TABLE matches (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    version INTEGER NOT NULL,
    public_version INTEGER NOT NULL,
    status TEXT NOT NULL,
    kind TEXT NOT NULL,
    pace TEXT NOT NULL,
    level TEXT NOT NULL,
    chat TEXT NOT NULL,
    topic TEXT NOT NULL,
    community TEXT NOT NULL,
    language TEXT,
    player0 TEXT,
    player1 TEXT,
    name0 TEXT NOT NULL,
    name1 TEXT NOT NULL,
    touched0 DOUBLE PRECISION NOT NULL,
    touched1 DOUBLE PRECISION NOT NULL,
    invited TEXT,
    code TEXT,
    seed TEXT NOT NULL,
    words TEXT NOT NULL,
    rolls INTEGER NOT NULL,
    events INTEGER NOT NULL,
    moved INTEGER NOT NULL,
    hinted BOOLEAN NOT NULL,
    state TEXT NOT NULL,
    remark TEXT NOT NULL,
    due TEXT,
    due_at DOUBLE PRECISION,
    created_at DOUBLE PRECISION NOT NULL,
    ended_at DOUBLE PRECISION
);
CREATE INDEX matches_of_seat0 ON matches (player0, ended_at);
CREATE INDEX matches_of_seat1 ON matches (player1, ended_at);
CREATE INDEX matches_in_chat ON matches (chat, ended_at);
CREATE INDEX matches_by_invited ON matches (invited) WHERE invited IS NOT NULL;
CREATE INDEX matches_due ON matches (due_at) WHERE due_at IS NOT NULL;
CREATE INDEX matches_queued ON matches (id) WHERE kind = 'queue' AND status = 'waiting';
CREATE UNIQUE INDEX matches_by_code ON matches (code) WHERE code IS NOT NULL;

CREATE TABLE events (
    match_id INTEGER NOT NULL REFERENCES matches ON DELETE CASCADE,
    number INTEGER NOT NULL,
    event TEXT NOT NULL,
    PRIMARY KEY (match_id, number)
) WITHOUT ROWID;

-- The last state of each game that another has followed.
CREATE TABLE games (
    match_id INTEGER NOT NULL REFERENCES matches ON DELETE CASCADE,
    number INTEGER NOT NULL,
    state TEXT NOT NULL,
    PRIMARY KEY (match_id, number)
);

CREATE TABLE views (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    match_id INTEGER NOT NULL REFERENCES matches ON DELETE CASCADE,
    chat TEXT NOT NULL,
    topic TEXT NOT NULL,
    community TEXT NOT NULL,
    seat INTEGER,
    game INTEGER NOT NULL,
    message TEXT,
    shown INTEGER NOT NULL,
    stale_message TEXT,
    alert INTEGER,
    parked BOOLEAN NOT NULL,
    stalled BOOLEAN NOT NULL,
    UNIQUE (match_id, chat)
);
CREATE INDEX views_in_chat ON views (chat);

CREATE TABLE seen (
    event TEXT PRIMARY KEY,
    at DOUBLE PRECISION NOT NULL
) WITHOUT ROWID;
CREATE INDEX seen_by_age ON seen (at);

CREATE TABLE results (
    match_id INTEGER NOT NULL REFERENCES matches ON DELETE CASCADE,
    seat INTEGER NOT NULL,
    player TEXT NOT NULL,
    opponent TEXT,
    community TEXT NOT NULL,
    game TEXT NOT NULL,
    level TEXT NOT NULL,
    won BOOLEAN NOT NULL,
    rating DOUBLE PRECISION NOT NULL,
    change DOUBLE PRECISION NOT NULL,
    at DOUBLE PRECISION NOT NULL,
    PRIMARY KEY (match_id, seat)
);
CREATE INDEX results_of_player ON results (player, at);

CREATE TABLE standings (
    community TEXT NOT NULL,
    game TEXT NOT NULL,
    level TEXT NOT NULL,
    period TEXT NOT NULL,
    player TEXT NOT NULL,
    score DOUBLE PRECISION NOT NULL,
    experience INTEGER NOT NULL,
    wins INTEGER NOT NULL,
    losses INTEGER NOT NULL,
    points INTEGER NOT NULL,
    gammons INTEGER NOT NULL,
    streak INTEGER NOT NULL,
    played_at DOUBLE PRECISION NOT NULL,
    PRIMARY KEY (player, community, game, level, period)
);
CREATE INDEX standings_in_order ON standings (community, game, level, period, score DESC, player);

-- How many standings share each whole score, so that a rank is found without counting everyone above it.
CREATE TABLE bands (
    community TEXT NOT NULL,
    game TEXT NOT NULL,
    level TEXT NOT NULL,
    period TEXT NOT NULL,
    band INTEGER NOT NULL,
    players INTEGER NOT NULL,
    PRIMARY KEY (community, game, level, period, band)
) WITHOUT ROWID;

-- Of a match played here, or of a file: then owner, digest and record are set.
CREATE TABLE reviews (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    match_id INTEGER UNIQUE REFERENCES matches ON DELETE CASCADE,
    owner TEXT,
    digest TEXT,
    record TEXT,
    result TEXT,
    UNIQUE (owner, digest)
);

CREATE TABLE review_requests (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    review_id INTEGER NOT NULL REFERENCES reviews ON DELETE CASCADE,
    player TEXT NOT NULL,
    chat TEXT NOT NULL,
    topic TEXT NOT NULL,
    community TEXT NOT NULL,
    message TEXT
);

CREATE TABLE error_rates (
    player TEXT NOT NULL,
    game TEXT NOT NULL,
    match_id INTEGER NOT NULL REFERENCES matches ON DELETE CASCADE,
    rate DOUBLE PRECISION NOT NULL,
    PRIMARY KEY (player, game, match_id)
);
