-- One statement, so that the key is that of these very samples and settings. It gives one row even
-- with no agent. Under a filter ($2) it lists every agent, and no sample.
WITH common AS MATERIALIZED (
    SELECT json_build_object('method', coalesce(document -> 'method', '{}'),
                             'benchmark', document -> 'benchmark' -> $1::text) AS settings,
           (SELECT key FROM relix_store.wanted_boards WHERE benchmark = $1 AND NOT $2) AS key
    FROM relix_store.settings
), agents AS (
    SELECT d.agent, d.details::text, s.digest, s.evidence, s.bytes
    FROM relix_store.result_details d
    LEFT JOIN relix_store.samples s ON NOT $2 AND (s.benchmark, s.agent) = (d.benchmark, d.agent)
    WHERE d.benchmark = $1 AND ($2 OR s.runs > 0)
)
SELECT * FROM common LEFT JOIN agents ON true ORDER BY agent;
