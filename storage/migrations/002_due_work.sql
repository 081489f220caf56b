-- A match's kind becomes its origin and its place. Its opponent is told by its level.
DROP INDEX matches_queued;
DROP INDEX matches_due;
ALTER TABLE matches RENAME COLUMN kind TO origin;
ALTER TABLE matches ADD COLUMN place TEXT NOT NULL DEFAULT 'private';
UPDATE matches SET place = 'shared' WHERE origin = 'challenge';
UPDATE matches SET origin = 'challenge' WHERE origin = 'moved';
UPDATE matches SET origin = 'direct' WHERE origin = 'computer';
CREATE INDEX matches_queued ON matches (id) WHERE origin = 'queue' AND status = 'waiting';

ALTER TABLE matches RENAME COLUMN words TO dice_words;
ALTER TABLE views RENAME COLUMN game TO game_number;
ALTER TABLE chats RENAME COLUMN game TO variant;
ALTER TABLE results RENAME COLUMN game TO variant;
ALTER TABLE standings RENAME COLUMN game TO variant;
ALTER TABLE bands RENAME COLUMN game TO variant;
ALTER TABLE error_rates RENAME COLUMN game TO variant;
ALTER TABLE clock RENAME TO uptime;

-- A message of the bot's that is no board: it is drawn, when its turn comes, from its kind, subject and detail.
CREATE TABLE notices (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    kind TEXT NOT NULL,
    subject INTEGER NOT NULL,
    chat TEXT NOT NULL,
    topic TEXT NOT NULL,
    community TEXT NOT NULL,
    player TEXT,
    language TEXT,
    detail TEXT NOT NULL,
    final BOOLEAN NOT NULL,
    message TEXT
);
CREATE INDEX notices_about ON notices (kind, subject);
CREATE INDEX notices_in_chat ON notices (chat);
CREATE INDEX notices_of_player ON notices (player) WHERE player IS NOT NULL;
INSERT INTO notices (kind, subject, chat, topic, community, player, detail, final, message)
    SELECT 'review', review_id, chat, topic, community, player, '{}', FALSE, message FROM review_requests ORDER BY id;

-- The running processes. Removing one that has fallen silent frees its leases.
CREATE TABLE processes (
    id TEXT PRIMARY KEY,
    alive_until DOUBLE PRECISION NOT NULL
);

-- What is still to be done. The mark changes whenever there is more to do, so that its holder goes round again.
CREATE TABLE work (
    kind TEXT NOT NULL,
    subject INTEGER NOT NULL,
    due_at DOUBLE PRECISION NOT NULL,
    mark INTEGER NOT NULL,
    owner TEXT,
    holder TEXT REFERENCES processes ON DELETE SET NULL,
    PRIMARY KEY (kind, subject)
) WITHOUT ROWID;
CREATE INDEX work_due ON work (kind, due_at);

INSERT INTO work (kind, subject, due_at, mark)
    SELECT CASE WHEN due IN ('computer', 'retry') THEN 'computer' ELSE 'deadline' END, id, due_at, 0
    FROM matches WHERE due_at IS NOT NULL;
INSERT INTO work (kind, subject, due_at, mark)
    SELECT
        CASE
            WHEN views.chat LIKE 'discord:%' THEN 'view:discord'
            WHEN views.chat LIKE 'telegram:%' THEN 'view:telegram'
            ELSE 'view:local'
        END, views.id, 0, 0
    FROM views JOIN matches ON matches.id = match_id
    WHERE NOT stalled AND (shown < version OR message IS NULL OR stale_message IS NOT NULL OR ended_at IS NOT NULL);
INSERT INTO work (kind, subject, due_at, mark, owner)
    SELECT 'review', review_id, min(id), 0, min(player) FROM review_requests GROUP BY review_id;
DROP TABLE review_requests;
