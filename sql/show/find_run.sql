-- The run with the key $1: its names, the key as the views spell it, its source, and whether it has
-- annotations. The primary key holds both parts of a key, so only its result's part of that index is
-- searched.
SELECT r.benchmark, r.agent, r.task, r.result_id || '-' || r.identity,
       (SELECT name FROM relix_store.sources WHERE id = r.source_id),
       (SELECT options FROM relix_store.sources WHERE id = r.source_id),
       EXISTS (SELECT FROM relix_store.annotations a
               WHERE (a.result_id, a.task, a.identity) = (r.result_id, r.task, r.identity))
FROM relix_store.logged_runs r
WHERE r.result_id = split_part($1, '-', 1)::integer AND r.identity = right($1, 36)::uuid
LIMIT 1;
