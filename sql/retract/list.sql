SELECT coalesce(json_agg(x ORDER BY id), '[]') FROM (
    SELECT id, source, batch, annotator, agent, benchmark, reason, made_by,
           relix_store.utc(made_at) AS made_at, restored_by,
           relix_store.utc(restored_at) AS restored_at, relix_store.utc(purged_at) AS purged_at,
           CASE WHEN purged_at IS NOT NULL THEN 'purged'
                WHEN restored_at IS NOT NULL THEN 'undone'
                ELSE 'retracted' END AS state
    FROM relix_store.retractions) x;
