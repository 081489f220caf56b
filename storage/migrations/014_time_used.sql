-- How long a tournament's match has waited for each seat, for the ruling at its deadline.
ALTER TABLE tournament_matches ADD COLUMN used0 DOUBLE PRECISION NOT NULL DEFAULT 0;
ALTER TABLE tournament_matches ADD COLUMN used1 DOUBLE PRECISION NOT NULL DEFAULT 0;
ALTER TABLE tournament_matches ADD COLUMN used_until DOUBLE PRECISION;
