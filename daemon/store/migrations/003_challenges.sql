-- The players who have typed /duel off.
CREATE TABLE duels_off (
    player TEXT NOT NULL,
    PRIMARY KEY (player)
) WITHOUT ROWID;

-- A match names the feature that asked for it. A quote inside a name is escaped, so it cannot match.
UPDATE matches SET record = replace(record, '"challenge":true', '"origin":"challenge"')
WHERE record LIKE '%"challenge":true%';
