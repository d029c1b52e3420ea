-- The published names, and the logged ones that aliases stand for.
WITH results AS (SELECT DISTINCT agent, benchmark FROM relix_store.named_results)
SELECT json_build_object(
    'agent', (SELECT json_agg(DISTINCT agent) FROM results),
    'benchmark', (SELECT json_agg(DISTINCT benchmark) FROM results),
    'benchmarks_of', (
        SELECT json_object_agg(agent, benchmarks)
        FROM (SELECT agent, json_agg(benchmark ORDER BY benchmark) AS benchmarks
              FROM results GROUP BY agent) each_agent),
    'aliases', (
        SELECT json_object_agg(kind, published)
        FROM (SELECT kind, json_object_agg(logged, name) AS published
              FROM relix_store.aliases GROUP BY kind) each_kind))
