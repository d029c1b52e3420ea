-- Also drops the samples of results that were renamed or purged.
WITH dropped AS (
    DELETE FROM relix_store.samples
    WHERE (benchmark, agent) IN (
        SELECT benchmark, agent FROM relix_store.samples
        EXCEPT SELECT benchmark, agent FROM relix_store.wanted_samples)
)
SELECT coalesce(json_agg(json_build_object('benchmark', benchmark, 'agent', agent)), '[]')
FROM relix_store.stale_results
WHERE $1::text IS NULL OR benchmark = $1;
