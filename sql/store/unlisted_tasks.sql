-- The tasks, with their groups, that fill one listing of agent $2 on benchmark $1 up to $3 tasks.
-- Repeats and agents must line up task by task, so the names come from all runs on the benchmark.
-- Where those are too many to be one set, they come from the agent's runs, or else from none.
WITH tasks AS (
    SELECT task, min(task_group) AS task_group, bool_or(agent = $2) AS is_own,
           bool_or(agent = $2 AND (batch, trial, condition, variant) IS NOT DISTINCT FROM
                                  ($4::text, $5::bigint, $6::text, $7::text)) AS is_listed
    FROM relix_store.logged_runs WHERE benchmark = $1
    GROUP BY task
), named AS (
    SELECT * FROM tasks
    WHERE is_listed OR (SELECT count(*) FROM tasks) <= $3::bigint
       OR is_own AND (SELECT count(*) FROM tasks WHERE is_own) <= $3
)
SELECT task, task_group FROM named WHERE NOT is_listed
UNION ALL
SELECT format('(unlisted %s)', number), NULL
FROM generate_series(1, $3 - (SELECT count(*) FROM named)) number;
