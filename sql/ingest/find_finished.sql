-- Only a retraction, its undoing or a revision can change what becomes of a run that is sent again.
-- This counts them, and gives the last ingest of the paths $1 if there has been none since.
SELECT json_build_object('retractions', retractions, 'revisions', revisions, 'last', to_json(f))
FROM (SELECT count(*) + count(restored_at) FROM relix_store.retractions) x (retractions)
CROSS JOIN (SELECT coalesce(sum(revised), 0)::bigint FROM relix_store.sources
            WHERE revised > 0) s (revisions)
LEFT JOIN (SELECT * FROM relix_store.finished_ingests WHERE paths = $1) f
    USING (retractions, revisions);
