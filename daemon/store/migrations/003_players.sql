-- When a player last logged in under a name that they have since given up.
ALTER TABLE former_names ADD COLUMN seen_at DOUBLE PRECISION NOT NULL DEFAULT 0;

-- Wins from another plugin that belong to no kit here.
ALTER TABLE players ADD COLUMN imported_wins BIGINT NOT NULL DEFAULT 0;

-- For a winner, whether the win counted toward `wins-for-rated`. It is NULL for everyone else.
ALTER TABLE appearances ADD COLUMN win_counts BOOLEAN;

-- A hash of each erased UUID, so that no import or admin brings the player back by mistake.
CREATE TABLE erased (digest TEXT PRIMARY KEY) WITHOUT ROWID;
