-- How often a player has lately left a found match, and until when that keeps them out.
CREATE TABLE cooldowns (
    player TEXT PRIMARY KEY,
    dodges BIGINT NOT NULL,
    ends_at DOUBLE PRECISION NOT NULL,
    forget_at DOUBLE PRECISION NOT NULL
) WITHOUT ROWID;
CREATE INDEX cooldowns_by_age ON cooldowns (forget_at);

-- Game servers that get no new matches.
CREATE TABLE drains (
    realm TEXT NOT NULL,
    server TEXT NOT NULL,
    PRIMARY KEY (realm, server)
) WITHOUT ROWID;

-- `SeasonRules`, as JSON.
ALTER TABLE seasons ADD COLUMN rules TEXT;

ALTER TABLE journal ADD COLUMN friendly_wins BIGINT NOT NULL DEFAULT 0;
ALTER TABLE ratings ADD COLUMN friendly_wins BIGINT NOT NULL DEFAULT 0;

-- Rated matches still owed for a `place` on the board. It goes on falling below 0, so that a void
-- can be counted back. NULL: none was played. -1000000: imported, set by an admin, or older.
ALTER TABLE ratings ADD COLUMN owed BIGINT DEFAULT -1000000;

-- A banned player has no place.
UPDATE tiers SET players = players - (
    SELECT count(*) FROM ratings AS r JOIN players AS p USING (player)
    WHERE p.banned AND r.season = tiers.season AND r.kit = tiers.kit
        AND r.place >= -tiers.shown * 256 AND r.place < (1 - tiers.shown) * 256
) WHERE EXISTS (SELECT 1 FROM players AS p WHERE p.banned);
UPDATE places SET players = players - (
    SELECT count(*) FROM ratings AS r JOIN players AS p USING (player)
    WHERE p.banned AND r.season = places.season AND r.kit = places.kit AND r.place = places.place
) WHERE EXISTS (SELECT 1 FROM players AS p WHERE p.banned);
UPDATE ratings SET place = NULL WHERE player IN (SELECT player FROM players WHERE banned);

-- The hidden skill, a `Skill` as JSON. It belongs to no season.
CREATE TABLE skills (player TEXT PRIMARY KEY, skill TEXT NOT NULL) WITHOUT ROWID;

CREATE TABLE blocks (
    player TEXT NOT NULL,
    other TEXT NOT NULL,
    PRIMARY KEY (player, other)
) WITHOUT ROWID;

CREATE TABLE former_names (
    folded TEXT NOT NULL,
    player TEXT NOT NULL,
    PRIMARY KEY (folded, player)
) WITHOUT ROWID;

-- Rewards' console commands that have not run yet. One that has a server never gets another.
CREATE TABLE commands (
    id TEXT PRIMARY KEY,
    player TEXT NOT NULL,
    line TEXT NOT NULL,
    realm TEXT,
    server TEXT
) WITHOUT ROWID;

-- The player who acted, where it was one.
ALTER TABLE audit ADD COLUMN actor_id TEXT;
