SELECT DISTINCT batch FROM relix_store.counted_runs
WHERE benchmark = $1 AND batch IS NOT NULL
ORDER BY batch
