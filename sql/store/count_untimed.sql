SELECT count(*) FROM relix_store.counted_runs
WHERE benchmark = $1 AND finished_at IS NULL AND ($2::text IS NULL OR batch = $2);
