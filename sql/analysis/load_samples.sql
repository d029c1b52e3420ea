-- One statement, so that the key is that of these very samples and settings. It gives one row even
-- with no agent. Under a filter ($2) it lists every agent, and no sample.
WITH common AS MATERIALIZED (
    SELECT coalesce(document -> 'method', '{}')::text AS method_section,
           (document -> 'benchmark' -> $1::text)::text AS benchmark_section,
           (SELECT key FROM relix_store.wanted_boards WHERE benchmark = $1 AND NOT $2) AS key
    FROM relix_store.settings
), agents AS (
    SELECT d.agent, d.details::text, s.digest, s.run_overview, s.diagnosis,
           CASE WHEN s.formula_version = $3 THEN s.bytes END
    FROM relix_store.result_details d
    LEFT JOIN relix_store.samples s ON NOT $2 AND (s.benchmark, s.agent) = (d.benchmark, d.agent)
    WHERE d.benchmark = $1 AND ($2 OR s.runs > 0)
)
SELECT * FROM common LEFT JOIN agents ON true ORDER BY agent;
