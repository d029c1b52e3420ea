-- $4 is the seconds until the next look is due, and $5 is 1 if a build or an event changed. $8 has
-- no agent where there are no figures to hold later ones against.
INSERT INTO relix_store.followed_results AS f
    (benchmark, agent, key, due_at, revision, settings, retractions, earlier)
VALUES ($1, $2, $3, now() + $4::float8 * interval '1 second', $5, $6, $7, $8)
ON CONFLICT (benchmark, agent) DO UPDATE
SET key = excluded.key, due_at = excluded.due_at, revision = f.revision + excluded.revision,
    settings = excluded.settings, retractions = excluded.retractions, earlier = excluded.earlier;
