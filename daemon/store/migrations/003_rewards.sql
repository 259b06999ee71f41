-- One thing that a player has won: coins, or a message or console command whose text is `line`.
-- `realm` and `server` say who was handed a command. `untold` marks coins that were paid without
-- the player knowing yet. The defaults describe the commands that format 2 kept waiting, whose ids
-- stay as they are because servers know them by those.
ALTER TABLE commands RENAME TO rewards;
ALTER TABLE rewards ADD COLUMN kind TEXT NOT NULL DEFAULT 'command';
ALTER TABLE rewards ADD COLUMN state TEXT NOT NULL DEFAULT 'owed';
ALTER TABLE rewards ADD COLUMN source TEXT NOT NULL DEFAULT 'season';
ALTER TABLE rewards ADD COLUMN occasion TEXT NOT NULL DEFAULT '';
ALTER TABLE rewards ADD COLUMN title TEXT NOT NULL DEFAULT '';
ALTER TABLE rewards ADD COLUMN place BIGINT NOT NULL DEFAULT 0;
ALTER TABLE rewards ADD COLUMN at DOUBLE PRECISION NOT NULL DEFAULT 0;
ALTER TABLE rewards ADD COLUMN serial BIGINT NOT NULL DEFAULT 0;
ALTER TABLE rewards ADD COLUMN coins BIGINT NOT NULL DEFAULT 0;
ALTER TABLE rewards ADD COLUMN needs_login BOOLEAN NOT NULL DEFAULT FALSE;
ALTER TABLE rewards ADD COLUMN untold BOOLEAN NOT NULL DEFAULT FALSE;
ALTER TABLE rewards ADD COLUMN resends BIGINT NOT NULL DEFAULT 0;

-- Those ids begin with their season's number, in six digits.
UPDATE rewards SET occasion = ltrim(substr(id, 1, 6), '0');
UPDATE rewards SET at = coalesce(
    (SELECT ended_at FROM seasons WHERE number || '' = occasion), 0
);

CREATE INDEX rewards_by_player ON rewards (player);
CREATE INDEX rewards_in_order ON rewards (serial);
CREATE INDEX rewards_owed ON rewards (needs_login, player) WHERE state = 'owed';
CREATE INDEX rewards_handed ON rewards (realm, server) WHERE state = 'owed' AND server IS NOT NULL;
