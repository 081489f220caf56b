-- JSON: the first state of a match that was played on from a set position.
ALTER TABLE matches ADD COLUMN start TEXT;

-- Positions that members have set to their groups.
CREATE TABLE questions (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    code TEXT NOT NULL UNIQUE,
    community TEXT NOT NULL,
    player TEXT,
    setting TEXT NOT NULL,
    asked_at DOUBLE PRECISION NOT NULL
);
CREATE INDEX questions_in_community ON questions (community);
CREATE INDEX questions_of_player ON questions (player);

CREATE TABLE question_answers (
    question_id INTEGER NOT NULL REFERENCES questions ON DELETE CASCADE,
    player TEXT NOT NULL,
    answer TEXT NOT NULL,
    loss DOUBLE PRECISION NOT NULL,
    PRIMARY KEY (question_id, player)
);
CREATE INDEX question_answers_of_player ON question_answers (player);
