-- Also drops the samples of results that were renamed or purged.
WITH dropped AS (
    DELETE FROM relix_store.samples
    WHERE (benchmark, agent) IN (
        SELECT benchmark, agent FROM relix_store.samples
        EXCEPT SELECT benchmark, agent FROM relix_store.wanted_samples)
)
SELECT benchmark, agent FROM relix_store.stale_results($2)
WHERE $1::text IS NULL OR benchmark = $1;
