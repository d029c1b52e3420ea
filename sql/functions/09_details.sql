-- What is shown about an agent follows from the runs that count.

-- Merges these agent_details into their result. Where they differ, the later one holds.
CREATE OR REPLACE FUNCTION relix_store.add_details(result integer, ids bigint[])
RETURNS void LANGUAGE plpgsql AS $$
BEGIN
    WITH given AS (
        SELECT member.key, member.value, d.is_shared, listed.place
        FROM unnest(ids) WITH ORDINALITY listed (id, place)
        JOIN relix_store.agent_details d ON d.result_id = result AND d.id = listed.id,
        jsonb_each(d.details) member)
    UPDATE relix_store.results r
    SET details = r.details || (
            SELECT coalesce(jsonb_object_agg(key, value ORDER BY place), '{}') FROM given
            WHERE key <> 'versions'),
        shared_details = r.shared_details || (
            SELECT coalesce(jsonb_object_agg(key, value ORDER BY place), '{}') FROM given
            WHERE is_shared AND key IN ('provider', 'released', 'cutoff')),
        agent_versions = ARRAY(
            SELECT unnest(r.agent_versions)
            UNION SELECT value #>> '{}' FROM given WHERE key = 'version'
            UNION SELECT jsonb_array_elements_text(value) FROM given WHERE key = 'versions'
            ORDER BY 1 LIMIT 100),
        details_id = ids[cardinality(ids)]
    WHERE r.id = result;
END $$;

-- Starts again from the runs that count, which takes a reading of them all.
CREATE OR REPLACE FUNCTION relix_store.derive_details(result integer)
RETURNS void LANGUAGE sql AS $$
    UPDATE relix_store.results SET details = '{}', shared_details = '{}', agent_versions = '{}'
    WHERE id = result;
    SELECT relix_store.add_details(result, ARRAY(
        SELECT details_id FROM relix_store.versions
        WHERE result_id = result AND is_current AND details_id IS NOT NULL
        GROUP BY 1 ORDER BY max(arrival)));
$$;

-- What the results of benchmarks that are not hidden share, each once. It steps through an index
-- from one to the next, since every board asks, and most results repeat another's.
CREATE OR REPLACE FUNCTION relix_store.distinct_shared_details()
RETURNS TABLE (logged_agent text, shared jsonb) LANGUAGE plpgsql STABLE ROWS 20 AS $$
DECLARE
    sections jsonb := (SELECT document -> 'benchmark' FROM relix_store.settings);
BEGIN
    logged_agent := '';
    shared := '{}';
    LOOP
        SELECT r.agent, r.shared_details INTO logged_agent, shared
        FROM relix_store.results r
        LEFT JOIN relix_store.aliases b ON (b.kind, b.logged) = ('benchmark', r.benchmark)
        WHERE r.shared_details <> '{}' AND (r.agent, r.shared_details) > (logged_agent, shared)
          AND sections -> coalesce(b.name, r.benchmark) -> 'hidden' IS DISTINCT FROM 'true'
        ORDER BY 1, 2 LIMIT 1;
        EXIT WHEN NOT FOUND;
        RETURN NEXT;
    END LOOP;
END $$;
CALL relix_store.plan_once('relix_store.distinct_shared_details');

-- The agent's composition in each result. Who made it and when hold on every benchmark, unless
-- only a hidden one says so. Runs of several versions have `versions` in place of `version`.
CREATE OR REPLACE VIEW relix_store.result_details AS
WITH logged AS (
    SELECT n.agent, n.benchmark,
           coalesce(jsonb_object_agg(d.key, d.value ORDER BY n.logged_agent = n.agent, n.id)
                        FILTER (WHERE d.key IS NOT NULL), '{}') AS details
    FROM relix_store.named_results n LEFT JOIN LATERAL jsonb_each(n.details) d ON true
    GROUP BY 1, 2
), mixed AS (
    SELECT agent, benchmark, jsonb_agg(DISTINCT version) AS versions
    FROM relix_store.named_results, unnest(agent_versions) version
    GROUP BY 1, 2 HAVING count(DISTINCT version) > 1
), shared AS (
    SELECT coalesce(a.name, r.logged_agent) AS agent,
           jsonb_build_object('released', min(r.shared ->> 'released'),
                              'cutoff', max(r.shared ->> 'cutoff'),
                              'provider', min(r.shared ->> 'provider')) AS details
    FROM relix_store.distinct_shared_details() r
    LEFT JOIN relix_store.aliases a ON (a.kind, a.logged) = ('agent', r.logged_agent)
    GROUP BY 1
)
SELECT l.agent, l.benchmark,
       jsonb_strip_nulls(
           coalesce(s.details, '{}')
           || CASE WHEN m.versions IS NULL THEN l.details
                   ELSE l.details - 'version' || jsonb_build_object('versions', m.versions) END
           || coalesce(o.details, '{}')) AS details
FROM logged l
LEFT JOIN mixed m USING (agent, benchmark)
LEFT JOIN shared s USING (agent)
LEFT JOIN relix_store.agent_overrides o USING (agent);
