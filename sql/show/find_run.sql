-- The names of the run with the key $1, and the key as the views spell it. The primary key holds
-- both parts of a key, so only its result's part of that index is searched.
SELECT benchmark, agent, task, result_id || '-' || identity
FROM relix_store.logged_runs
WHERE result_id = split_part($1, '-', 1)::integer AND identity = right($1, 36)::uuid
LIMIT 1;
