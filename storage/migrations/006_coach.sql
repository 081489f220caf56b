-- A player's puzzles, from their own blunders or from the stock. due_at is on the wall's clock, and null once learnt.
CREATE TABLE puzzles (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    player TEXT NOT NULL,
    variant TEXT NOT NULL,
    setting TEXT NOT NULL,
    blunder TEXT,
    due_at DOUBLE PRECISION,
    answers INTEGER NOT NULL,
    streak INTEGER NOT NULL,
    answered_at DOUBLE PRECISION NOT NULL,
    UNIQUE (player, setting)
);

-- The puzzle that a player last had before them in each chat. puzzle_id is null unless a typed play can answer it.
CREATE TABLE puzzles_shown (
    player TEXT NOT NULL,
    chat TEXT NOT NULL,
    puzzle_id INTEGER,
    shown_at DOUBLE PRECISION NOT NULL,
    PRIMARY KEY (player, chat)
);
CREATE INDEX puzzles_shown_in_chat ON puzzles_shown (chat);

-- The reviews whose blunders have yet to become a player's puzzles.
CREATE TABLE puzzle_sources (
    player TEXT NOT NULL,
    review_id INTEGER NOT NULL REFERENCES reviews ON DELETE CASCADE,
    PRIMARY KEY (player, review_id)
);
CREATE INDEX puzzle_sources_by_review ON puzzle_sources (review_id);
INSERT INTO puzzle_sources (player, review_id)
    SELECT error_rates.player, reviews.id FROM error_rates JOIN reviews ON reviews.match_id = error_rates.match_id;

-- A group's puzzle of the day, and that of the day before. The solution is set when it closes.
CREATE TABLE dailies (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    code TEXT NOT NULL UNIQUE,
    chat TEXT NOT NULL,
    topic TEXT NOT NULL,
    community TEXT NOT NULL,
    language TEXT,
    variant TEXT NOT NULL,
    number INTEGER NOT NULL,
    setting TEXT NOT NULL,
    closes_at DOUBLE PRECISION NOT NULL,
    goes_on BOOLEAN NOT NULL,
    quiet_days INTEGER NOT NULL,
    solution TEXT
);
CREATE INDEX dailies_in_chat ON dailies (chat);

CREATE TABLE daily_answers (
    daily_id INTEGER NOT NULL REFERENCES dailies ON DELETE CASCADE,
    player TEXT NOT NULL,
    answer TEXT NOT NULL,
    answered_at DOUBLE PRECISION NOT NULL,
    loss DOUBLE PRECISION,
    PRIMARY KEY (daily_id, player)
);
CREATE INDEX daily_answers_of_player ON daily_answers (player);

-- JSON: what a guided game has taught, and what its coach has to say.
ALTER TABLE matches ADD COLUMN lesson TEXT;
