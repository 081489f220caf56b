-- An outage lasts until the holder of every part receives its events.
ALTER TABLE parts ADD COLUMN connected INTEGER NOT NULL DEFAULT 0;

-- Leases now end in uptime, not by the wall clock.
DELETE FROM processes;
