-- The [method], [benchmark] and [agent] sections of the config file last loaded. One row.
CREATE TABLE relix_store.settings (
    only_row boolean PRIMARY KEY DEFAULT true CHECK (only_row),
    document jsonb NOT NULL
);
INSERT INTO relix_store.settings (document) VALUES ('{}');

-- Follows settings. Runs keep the names in their logs, so an alias can be taken back.
CREATE TABLE relix_store.aliases (
    kind text NOT NULL CHECK (kind IN ('agent', 'benchmark')),
    logged text COLLATE "C" NOT NULL,
    name text COLLATE "C" NOT NULL,
    PRIMARY KEY (kind, logged)
);

-- What `relix agent set` said, which outranks the logs.
CREATE TABLE relix_store.agent_overrides (
    agent text COLLATE "C" PRIMARY KEY,
    details jsonb NOT NULL
);

-- Results under their published names. Siblings are all those that share the names.
CREATE VIEW relix_store.named_results AS
SELECT *, array_agg(id) OVER (PARTITION BY benchmark, agent) AS siblings
FROM (
    SELECT r.id, coalesce(a.name, r.agent) AS agent, coalesce(b.name, r.benchmark) AS benchmark,
           r.agent AS logged_agent, r.benchmark AS logged_benchmark,
           r.details, r.agent_versions, r.changes
    FROM relix_store.results r
    LEFT JOIN relix_store.aliases a ON a.kind = 'agent' AND a.logged = r.agent
    LEFT JOIN relix_store.aliases b ON b.kind = 'benchmark' AND b.logged = r.benchmark) named;

-- The runs that metrics are made of. A run that was logged under two merged names counts once, but
-- a trial number alone does not show that two runs are one: each log numbers its own from 0.
CREATE VIEW relix_store.counted_runs AS
SELECT n.agent, n.benchmark, r.*
FROM relix_store.named_results n
JOIN relix_store.runs r ON r.result_id = n.id
WHERE r.is_current AND (cardinality(n.siblings) = 1 OR NOT EXISTS (
    SELECT FROM relix_store.runs twin
    WHERE twin.result_id = ANY (n.siblings) AND twin.task = r.task AND twin.identity = r.identity
      AND twin.is_current AND (twin.source_id, twin.result_id) > (r.source_id, r.result_id)
      AND (r.run_id IS NOT NULL OR r.finished_at IS NOT NULL
           OR (twin.line = r.line AND twin.source_id <> r.source_id
               AND (SELECT digest FROM relix_store.sources WHERE id = twin.source_id)
                 = (SELECT digest FROM relix_store.sources WHERE id = r.source_id)))
    OFFSET 0));

-- The agent's composition in each result. Who made it and when hold on every benchmark.
CREATE VIEW relix_store.result_details AS
WITH logged AS (
    SELECT n.agent, n.benchmark,
           coalesce(jsonb_object_agg(d.key, d.value ORDER BY n.logged_agent = n.agent, n.id)
                        FILTER (WHERE d.key IS NOT NULL), '{}') AS details
    FROM relix_store.named_results n LEFT JOIN LATERAL jsonb_each(n.details) d ON true
    GROUP BY 1, 2
), versions AS (
    SELECT agent, benchmark, jsonb_agg(DISTINCT version) AS versions
    FROM relix_store.named_results, unnest(agent_versions) version
    GROUP BY 1, 2
)
SELECT l.agent, l.benchmark,
       jsonb_strip_nulls(
           jsonb_build_object(
               'released', min(l.details ->> 'released') OVER (PARTITION BY l.agent),
               'provider', min(l.details ->> 'provider') OVER (PARTITION BY l.agent),
               'versions', CASE WHEN jsonb_array_length(v.versions) > 1 THEN v.versions END)
           || l.details || coalesce(o.details, '{}')) AS details
FROM logged l
LEFT JOIN versions v USING (agent, benchmark)
LEFT JOIN relix_store.agent_overrides o USING (agent);
