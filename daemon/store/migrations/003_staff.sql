-- A named token. Only its SHA-256 is kept.
CREATE TABLE staff (
    folded TEXT PRIMARY KEY,
    name TEXT NOT NULL,
    role TEXT NOT NULL,
    digest TEXT NOT NULL UNIQUE,
    added_at DOUBLE PRECISION NOT NULL
) WITHOUT ROWID;

-- A ban in force. It is keyed by a hash of the UUID, so that it outlasts an erasure.
CREATE TABLE bans (
    digest TEXT PRIMARY KEY,
    player TEXT NOT NULL,
    at DOUBLE PRECISION NOT NULL,
    ends_at DOUBLE PRECISION,
    reason TEXT NOT NULL,
    all_queues BOOLEAN NOT NULL,
    actor TEXT NOT NULL
) WITHOUT ROWID;
CREATE INDEX bans_by_end ON bans (ends_at);

-- `state` is refunding, refunded, undoing or undone. `actor` is who last changed it.
CREATE TABLE refunds (
    id TEXT PRIMARY KEY,
    player TEXT NOT NULL,
    at DOUBLE PRECISION NOT NULL,
    actor TEXT NOT NULL,
    state TEXT NOT NULL
) WITHOUT ROWID;

CREATE TABLE refund_matches (
    refund TEXT NOT NULL,
    match_id TEXT NOT NULL,
    is_voided BOOLEAN NOT NULL,
    PRIMARY KEY (refund, match_id)
) WITHOUT ROWID;

-- What a refunded match had given one of its players, and whether they have been told.
CREATE TABLE refund_shares (
    refund TEXT NOT NULL,
    player TEXT NOT NULL,
    match_id TEXT NOT NULL,
    kit TEXT NOT NULL,
    season BIGINT NOT NULL,
    claimed_at DOUBLE PRECISION NOT NULL,
    delta DOUBLE PRECISION,
    coins BIGINT NOT NULL,
    is_victim BOOLEAN NOT NULL,
    is_told BOOLEAN NOT NULL,
    PRIMARY KEY (refund, player, match_id)
) WITHOUT ROWID;

-- The last time in a season that staff made a player's ratings and skill begin again.
CREATE TABLE resets (
    player TEXT NOT NULL,
    season BIGINT NOT NULL,
    at DOUBLE PRECISION NOT NULL,
    PRIMARY KEY (player, season)
) WITHOUT ROWID;

-- The share of each rating's lead that was carried out of an ended season into the next.
ALTER TABLE seasons ADD COLUMN kept DOUBLE PRECISION;
