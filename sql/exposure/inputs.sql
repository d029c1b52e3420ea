-- The dates of a benchmark's tasks in one row, and then a row of each agent's log-probabilities. The
-- runs are not read unless the benchmark has either.
SELECT NULL AS agent, NULL AS model, array_agg(task), array_agg(to_char(released, 'YYYY-MM-DD')),
       NULL::float8[], NULL::float8[]
FROM relix_store.task_dates
WHERE benchmark = $1 AND EXISTS (SELECT FROM relix_store.exposure_versions WHERE benchmark = $1)
UNION ALL
SELECT agent, model, array_agg(t.task COLLATE "C"), NULL, array_agg(t.alone), array_agg(t.in_context)
FROM relix_store.counted_logprobs,
     jsonb_to_recordset(texts) t (task text, alone float8, in_context float8)
WHERE benchmark = $1
GROUP BY 1, 2
ORDER BY agent NULLS FIRST;
