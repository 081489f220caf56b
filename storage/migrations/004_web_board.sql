-- A browser's right to act as a player, or a link that can be traded for one, once. The id is the secret's SHA-256.
CREATE TABLE sign_ins (
    id TEXT PRIMARY KEY,
    is_link BOOLEAN NOT NULL,
    player TEXT NOT NULL,
    match_id INTEGER NOT NULL,
    language TEXT,
    expires_at DOUBLE PRECISION NOT NULL
);
CREATE INDEX sign_ins_of_player ON sign_ins (player, is_link, expires_at);
CREATE INDEX sign_ins_by_age ON sign_ins (expires_at);

-- The seats that have a web board in sight. A row goes with the process that serves that board.
CREATE TABLE presences (
    match_id INTEGER NOT NULL REFERENCES matches ON DELETE CASCADE,
    seat INTEGER NOT NULL,
    process TEXT NOT NULL REFERENCES processes ON DELETE CASCADE,
    uses_buttons BOOLEAN NOT NULL,
    phrase TEXT,
    phrases INTEGER NOT NULL,
    PRIMARY KEY (match_id, seat, process)
);
