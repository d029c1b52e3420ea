-- Results under their published names. Siblings are all those that share the names. Those that no
-- alias renames are apart from the rest, so that an index finds them by name.
CREATE OR REPLACE VIEW relix_store.named_results AS
SELECT *, array_agg(id) OVER (PARTITION BY benchmark, agent) AS siblings
FROM (
    SELECT id, agent, benchmark, agent AS logged_agent, benchmark AS logged_benchmark,
           details, agent_versions, changes
    FROM relix_store.results
    WHERE agent NOT IN (SELECT logged FROM relix_store.aliases WHERE kind = 'agent')
      AND benchmark NOT IN (SELECT logged FROM relix_store.aliases WHERE kind = 'benchmark')
    UNION ALL
    SELECT r.id, coalesce(a.name, r.agent), coalesce(b.name, r.benchmark), r.agent, r.benchmark,
           r.details, r.agent_versions, r.changes
    FROM relix_store.results r
    LEFT JOIN relix_store.aliases a ON a.kind = 'agent' AND a.logged = r.agent
    LEFT JOIN relix_store.aliases b ON b.kind = 'benchmark' AND b.logged = r.benchmark
    WHERE coalesce(a.name, b.name) IS NOT NULL AND EXISTS (SELECT FROM relix_store.aliases)) named;

-- A query of one result's runs names these too, so that it goes by the index even while the
-- statistics are those of a much smaller store.
CREATE OR REPLACE FUNCTION relix_store.result_ids(of_benchmark text, of_agent text)
RETURNS integer[] LANGUAGE plpgsql STABLE AS $$
BEGIN
    RETURN ARRAY(
        SELECT id FROM relix_store.named_results WHERE benchmark = of_benchmark AND agent = of_agent);
END $$;
CALL relix_store.plan_once('relix_store.result_ids');
