-- The record is JSON that names no player.
CREATE TABLE tournaments (id TEXT PRIMARY KEY, realm TEXT NOT NULL, record TEXT NOT NULL);

CREATE TABLE entrants (
    tournament TEXT NOT NULL,
    team BIGINT NOT NULL,
    seat BIGINT NOT NULL,
    player TEXT NOT NULL,
    PRIMARY KEY (tournament, team, seat)
) WITHOUT ROWID;

-- The final is slot 1, and slots 2n and 2n + 1 lead to slot n. The winner is a side: 0, 1, or 2
-- for neither.
CREATE TABLE bouts (
    tournament TEXT NOT NULL,
    slot BIGINT NOT NULL,
    match_id TEXT,
    winner BIGINT,
    tries BIGINT NOT NULL,
    PRIMARY KEY (tournament, slot)
) WITHOUT ROWID;
CREATE INDEX bouts_by_match ON bouts (match_id);
