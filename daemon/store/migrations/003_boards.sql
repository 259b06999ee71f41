-- What decides whether a rating is on its board. `rated_matches` counts this season's, less any
-- that were voided. A `seeded` rating came from an import or an admin, and needs no placement
-- matches. `active_at` is when it last changed by a match, an import or an admin. A `hidden` rating
-- is off the board until its player plays again.
ALTER TABLE ratings ADD COLUMN rated_matches BIGINT NOT NULL DEFAULT 0;
ALTER TABLE ratings ADD COLUMN seeded BOOLEAN NOT NULL DEFAULT FALSE;
ALTER TABLE ratings ADD COLUMN active_at DOUBLE PRECISION NOT NULL DEFAULT 0;
ALTER TABLE ratings ADD COLUMN hidden BOOLEAN NOT NULL DEFAULT FALSE;

UPDATE ratings SET (rated_matches, active_at) = (
    SELECT
        coalesce(sum(CASE cause WHEN 'match' THEN 1 WHEN 'reversal' THEN -1 ELSE 0 END), 0),
        coalesce(max(CASE WHEN cause <> 'reversal' THEN at END), 0)
    FROM journal AS j
    WHERE j.player = ratings.player AND j.season + 0 = ratings.season
        AND ratings.kit IN ('', j.kit) AND j.delta IS NOT NULL
) WHERE rating IS NOT NULL;

-- Format 2 kept the matches still owed, and not the number that a season asked for. These flags
-- keep every board as it is. The current season's follows the config once a daemon has started.
UPDATE ratings SET
    seeded = owed <= -500000 OR (owed <= 0 AND rated_matches < 1),
    hidden = owed > 0
WHERE rating IS NOT NULL AND owed IS NOT NULL;
ALTER TABLE ratings DROP COLUMN owed;
