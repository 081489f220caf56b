-- `state` is JSON, in which an entrant is a number and nobody is named.
CREATE TABLE tournaments (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    version INTEGER NOT NULL,
    name TEXT NOT NULL,
    chat TEXT NOT NULL,
    topic TEXT NOT NULL,
    community TEXT NOT NULL,
    language TEXT,
    director TEXT,
    variant TEXT NOT NULL,
    length INTEGER NOT NULL,
    pace TEXT NOT NULL,
    friendly BOOLEAN NOT NULL,
    place TEXT NOT NULL,
    schedule TEXT,
    state TEXT NOT NULL,
    acts INTEGER NOT NULL,
    champion INTEGER,
    created_at DOUBLE PRECISION NOT NULL,
    ended_at DOUBLE PRECISION
);
CREATE INDEX tournaments_in_community ON tournaments (community, ended_at);
CREATE INDEX tournaments_of_director ON tournaments (director);

CREATE TABLE entrants (
    tournament_id INTEGER NOT NULL REFERENCES tournaments ON DELETE CASCADE,
    number INTEGER NOT NULL,
    player TEXT,
    PRIMARY KEY (tournament_id, number),
    UNIQUE (player, tournament_id)
) WITHOUT ROWID;

-- Each match that a tournament has started, and the timekeeping for it. Times are in uptime.
CREATE TABLE tournament_matches (
    id INTEGER PRIMARY KEY REFERENCES matches ON DELETE CASCADE,
    tournament_id INTEGER NOT NULL REFERENCES tournaments ON DELETE CASCADE,
    pairing INTEGER NOT NULL,
    deadline DOUBLE PRECISION NOT NULL,
    watch TEXT NOT NULL,
    since DOUBLE PRECISION NOT NULL,
    due_at DOUBLE PRECISION NOT NULL
);
CREATE INDEX tournament_matches_of_pairing ON tournament_matches (tournament_id, pairing);

-- What a community's admins have chosen.
CREATE TABLE clubs (
    id TEXT PRIMARY KEY,
    threads BOOLEAN NOT NULL,
    anyone_directs BOOLEAN NOT NULL,
    variant TEXT,
    length INTEGER NOT NULL,
    pace TEXT,
    time_zone TEXT NOT NULL,
    season INTEGER NOT NULL
);

CREATE TABLE club_chats (
    community TEXT NOT NULL,
    purpose TEXT NOT NULL,
    chat TEXT NOT NULL,
    topic TEXT NOT NULL,
    address TEXT NOT NULL,
    PRIMARY KEY (community, purpose, chat, topic)
) WITHOUT ROWID;

CREATE TABLE directors (
    community TEXT NOT NULL,
    player TEXT NOT NULL,
    PRIMARY KEY (community, player)
) WITHOUT ROWID;
CREATE INDEX directors_by_player ON directors (player);

CREATE INDEX matches_in_community ON matches (community, ended_at, id);
