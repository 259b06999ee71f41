-- For each kit with types, the type whose ratings are stored under the kit's own key.
CREATE TABLE ladders (kit TEXT PRIMARY KEY, queue_type TEXT NOT NULL) WITHOUT ROWID;
