-- The runs of agent $2 on benchmark $1, and those of them in batch $3 (if any) that have no time.
SELECT count(*), count(*) FILTER (WHERE finished_at IS NULL AND ($3::text IS NULL OR batch = $3))
FROM relix_store.counted_runs
WHERE benchmark = $1 AND agent = $2
