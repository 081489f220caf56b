-- A tournament's options before they are posted. With a tournament_id, they are an edit of that sign-up.
CREATE TABLE tournament_drafts (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    version INTEGER NOT NULL,
    director TEXT NOT NULL,
    community TEXT NOT NULL,
    options TEXT NOT NULL,
    unused TEXT NOT NULL,
    tournament_id INTEGER,
    acts INTEGER NOT NULL,
    changed_at DOUBLE PRECISION NOT NULL
);
CREATE INDEX tournament_drafts_of_director ON tournament_drafts (director);
CREATE INDEX tournament_drafts_in_community ON tournament_drafts (community);
