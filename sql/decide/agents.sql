-- Agent $1, or every agent when that is NULL. Details are those that all its benchmarks agree on.
WITH results AS (
    SELECT * FROM relix_store.result_details WHERE $1::text IS NULL OR agent = $1
), agreed AS (
    SELECT agent, jsonb_object_agg(key, value) AS details
    FROM (SELECT agent, key, jsonb_agg(value) -> 0 AS value
          FROM results, jsonb_each(details)
          GROUP BY agent, key HAVING count(DISTINCT value) = 1) single
    GROUP BY agent
), agents AS (
    SELECT agent,
           json_agg(json_build_object('benchmark', benchmark, 'details', details)
                    ORDER BY benchmark) AS results
    FROM results GROUP BY agent
)
SELECT coalesce(json_agg(json_build_object(
           'agent', agent,
           'details', coalesce(agreed.details, '{}'),
           'overrides', coalesce(o.details, '{}'),
           'aliases', array(SELECT logged FROM relix_store.aliases
                            WHERE kind = 'agent' AND name = agent ORDER BY logged),
           'results', agents.results) ORDER BY agent), '[]')
FROM agents
LEFT JOIN agreed USING (agent)
LEFT JOIN relix_store.agent_overrides o USING (agent)
