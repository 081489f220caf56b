-- That a player has agreed to exchange messages with another. Talk needs a row each way.
CREATE TABLE consents (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    player TEXT NOT NULL,
    other TEXT NOT NULL,
    is_chosen BOOLEAN NOT NULL DEFAULT FALSE,
    spent_until DOUBLE PRECISION NOT NULL DEFAULT 0,
    UNIQUE (player, other)
);
CREATE INDEX consents_to_other ON consents (other);
