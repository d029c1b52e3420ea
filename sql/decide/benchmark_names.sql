-- The benchmarks of agent $1, or all benchmarks when that is NULL.
SELECT DISTINCT benchmark FROM relix_store.named_results
WHERE $1::text IS NULL OR agent = $1
ORDER BY benchmark
