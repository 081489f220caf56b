-- The processes that offer to hold a part of a pool, such as one of Discord's shards, and who holds each part.
CREATE TABLE members (
    pool TEXT NOT NULL,
    process TEXT NOT NULL REFERENCES processes ON DELETE CASCADE,
    PRIMARY KEY (pool, process)
);
CREATE TABLE parts (
    pool TEXT NOT NULL,
    number INTEGER NOT NULL,
    holder TEXT REFERENCES processes ON DELETE SET NULL,
    PRIMARY KEY (pool, number)
);

-- Limits that processes share. Names of players and chats are pseudonyms here, and times are the wall's.
CREATE TABLE buckets (
    name TEXT PRIMARY KEY,
    full_at DOUBLE PRECISION NOT NULL
);
CREATE TABLE errands (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    name TEXT NOT NULL,
    process TEXT NOT NULL REFERENCES processes ON DELETE CASCADE,
    lapses_at DOUBLE PRECISION NOT NULL
);
CREATE TABLE lanes (
    name TEXT PRIMARY KEY,
    state TEXT NOT NULL,
    used_at DOUBLE PRECISION NOT NULL,
    holder TEXT REFERENCES processes ON DELETE SET NULL
);
