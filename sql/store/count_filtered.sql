-- The runs on benchmark $1, of agent $2 if any, and those of them in batch $3 (if any) that have no
-- time where $4 is given, or whose task has no date where $5 is.
SELECT count(*), count(*) FILTER (WHERE ($3::text IS NULL OR batch = $3) AND (
           $4::text IS NOT NULL AND finished_at IS NULL OR $5::text IS NOT NULL
           AND task NOT IN (SELECT task FROM relix_store.task_dates WHERE benchmark = $1)))
FROM relix_store.logged_runs
WHERE benchmark = $1 AND ($2::text IS NULL OR agent = $2);
