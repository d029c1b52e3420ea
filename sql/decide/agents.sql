-- A row for each result of agent $1, or of every agent when that is NULL. An agent's own details
-- are those that all its benchmarks agree on.
WITH results AS (
    SELECT * FROM relix_store.result_details WHERE $1::text IS NULL OR agent = $1
), agreed AS (
    SELECT agent, jsonb_object_agg(key, value) AS details
    FROM (SELECT agent, key, jsonb_agg(value) -> 0 AS value
          FROM results, jsonb_each(details)
          GROUP BY agent, key HAVING count(DISTINCT value) = 1) single
    GROUP BY agent
)
SELECT agent, coalesce(agreed.details, '{}')::text, coalesce(o.details, '{}')::text,
       array(SELECT logged FROM relix_store.aliases
             WHERE kind = 'agent' AND name = agent ORDER BY logged),
       benchmark, results.details::text
FROM results
LEFT JOIN agreed USING (agent)
LEFT JOIN relix_store.agent_overrides o USING (agent)
ORDER BY agent, benchmark
