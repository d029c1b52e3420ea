-- The agents on benchmark $1, or all agents when that is NULL.
SELECT DISTINCT agent FROM relix_store.named_results
WHERE $1::text IS NULL OR benchmark = $1
ORDER BY agent
