-- The week in which a review counts, once it has been counted; and in a file, the seat that its owner says is theirs.
ALTER TABLE reviews ADD COLUMN week INTEGER;
ALTER TABLE reviews ADD COLUMN seat INTEGER;

-- Sums over a player's decisions. file is the review of an upload, or 0 for all the matches played here together.
CREATE TABLE losses (
    player TEXT NOT NULL,
    variant TEXT NOT NULL,
    week INTEGER NOT NULL,
    file INTEGER NOT NULL,
    kind TEXT NOT NULL,
    subject TEXT NOT NULL,
    decisions INTEGER NOT NULL,
    loss DOUBLE PRECISION NOT NULL,
    squares DOUBLE PRECISION NOT NULL,
    PRIMARY KEY (player, variant, week, file, kind, subject)
);

-- A player's latest errors in each kind of position.
CREATE TABLE drills (
    player TEXT NOT NULL,
    variant TEXT NOT NULL,
    kind TEXT NOT NULL,
    review_id INTEGER NOT NULL REFERENCES reviews ON DELETE CASCADE,
    event INTEGER NOT NULL,
    loss DOUBLE PRECISION NOT NULL,
    asked INTEGER NOT NULL,
    PRIMARY KEY (player, variant, kind, review_id, event)
);
CREATE INDEX drills_by_review ON drills (review_id);

-- The kind of position, if the puzzle was last asked in a drill.
ALTER TABLE puzzles ADD COLUMN drill TEXT;

INSERT INTO work (kind, subject, due_at, mark) SELECT 'tally', id, 0, 0 FROM reviews WHERE result IS NOT NULL;
