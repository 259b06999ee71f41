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
