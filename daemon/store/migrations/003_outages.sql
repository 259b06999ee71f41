-- A game server whose link is lost. `matches` is a JSON list of the ids of those that it hosted.
CREATE TABLE outages (
    realm TEXT NOT NULL,
    server TEXT NOT NULL,
    at DOUBLE PRECISION NOT NULL,
    matches TEXT NOT NULL,
    PRIMARY KEY (realm, server)
) WITHOUT ROWID;
