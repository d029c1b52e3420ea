-- The steps around the COPY of an ingest. They are functions so that their plans are kept.

-- Creates and locks the named results. Creating comes first and each step has a fixed order, so
-- that two writers cannot deadlock.
CREATE OR REPLACE FUNCTION relix_store.open_results(agents text[], benchmarks text[])
RETURNS TABLE (place bigint, id integer, arrivals bigint, batches_retracted boolean)
LANGUAGE plpgsql SET plan_cache_mode = force_generic_plan AS $$
BEGIN
    -- A retraction takes this lock exclusively.
    PERFORM pg_advisory_xact_lock_shared(hashtext('relix retractions'), 0);

    INSERT INTO relix_store.results (agent, benchmark)
    SELECT n.agent, n.benchmark FROM unnest(agents, benchmarks) n (agent, benchmark)
    WHERE NOT EXISTS (
        SELECT FROM relix_store.results r WHERE r.agent = n.agent AND r.benchmark = n.benchmark)
    ORDER BY 1, 2
    ON CONFLICT DO NOTHING;

    RETURN QUERY
    SELECT n.place, r.id, r.arrivals, EXISTS (
               SELECT FROM relix_store.retractions x
               WHERE x.batch IS NOT NULL AND x.restored_at IS NULL AND x.purged_at IS NULL)
    FROM unnest(agents, benchmarks) WITH ORDINALITY n (agent, benchmark, place)
    JOIN relix_store.results r ON r.agent = n.agent AND r.benchmark = n.benchmark
    ORDER BY r.id
    FOR NO KEY UPDATE OF r;
END $$;

-- The stored versions of the given runs.
CREATE OR REPLACE FUNCTION relix_store.find_versions(
    result_ids integer[], tasks text[], identities uuid[])
RETURNS TABLE (place bigint, content uuid, arrival bigint, precedence integer, is_current boolean,
               is_retracted boolean)
LANGUAGE plpgsql SET enable_seqscan = off SET enable_bitmapscan = off SET enable_hashjoin = off
SET enable_mergejoin = off SET enable_memoize = off SET plan_cache_mode = force_generic_plan AS $$
BEGIN
    RETURN QUERY
    SELECT k.place, r.*
    FROM unnest(result_ids, tasks, identities) WITH ORDINALITY k (id, task, identity, place),
    LATERAL (
        SELECT r.content, r.arrival, r.precedence, r.is_current, r.is_retracted
        FROM relix_store.runs r
        WHERE r.result_id = k.id AND r.task = k.task COLLATE "C" AND r.identity = k.identity
        OFFSET 0) r;
END $$;

-- Records what an ingest did. Returns the sources that repeat a retracted one and so are retracted
-- too: sending the same bytes again, as a retrying client does, must not undo a retraction.
CREATE OR REPLACE FUNCTION relix_store.close_ingest(done jsonb)
RETURNS SETOF bigint LANGUAGE plpgsql SET plan_cache_mode = force_generic_plan AS $$
DECLARE
    resent bigint[];
BEGIN
    WITH written AS (
        INSERT INTO relix_store.sources AS s (id, name, format, options, digest, bytes, sender,
                                              accepted, duplicates, revised, rejected, retraction_id)
        SELECT n.id, n.name, n.format, n.options, n.digest, n.bytes, n.sender,
               n.accepted, n.duplicates, n.revised, n.rejected,
               (SELECT o.retraction_id FROM relix_store.sources o
                WHERE o.retraction_id IS NOT NULL AND o.digest = n.digest AND o.options = n.options
                  AND n.accepted + n.revised = 0
                LIMIT 1)
        FROM jsonb_populate_recordset(NULL::relix_store.sources, done -> 'sources') n
        ON CONFLICT (id) DO UPDATE SET
            format = excluded.format, digest = excluded.digest, bytes = excluded.bytes,
            accepted = s.accepted + excluded.accepted, revised = s.revised + excluded.revised,
            duplicates = s.duplicates + excluded.duplicates,
            rejected = s.rejected + excluded.rejected,
            retraction_id = coalesce(s.retraction_id, excluded.retraction_id)
        RETURNING s.id, s.retraction_id)
    SELECT array_agg(w.id) INTO resent FROM written w WHERE w.retraction_id IS NOT NULL;

    IF done ? 'rejects' THEN
        INSERT INTO relix_store.rejects
        SELECT * FROM jsonb_populate_recordset(NULL::relix_store.rejects, done -> 'rejects');
    END IF;
    IF done ? 'repeats' THEN
        INSERT INTO relix_store.repeats
        SELECT * FROM jsonb_populate_recordset(NULL::relix_store.repeats, done -> 'repeats');
    END IF;

    -- New runs may correct the agent's details; duplicates can only add to them.
    UPDATE relix_store.results r
    SET arrivals = n.arrivals, changes = r.changes + 1,
        details = CASE WHEN n.arrivals > r.arrivals THEN r.details || n.details
                       ELSE n.details || r.details END,
        agent_versions = CASE WHEN r.agent_versions @> n.agent_versions THEN r.agent_versions
            ELSE ARRAY(SELECT DISTINCT unnest(r.agent_versions || n.agent_versions)
                       ORDER BY 1 LIMIT 100) END
    FROM jsonb_to_recordset(done -> 'results')
         n (id integer, arrivals bigint, changed boolean, details jsonb, agent_versions text[])
    WHERE r.id = n.id AND (n.changed OR n.details || r.details <> r.details);

    IF done ? 'unsettled' THEN
        PERFORM relix_store.settle(array_agg(u.result_id), array_agg(u.task), array_agg(u.identity))
        FROM jsonb_to_recordset(done -> 'unsettled') u (result_id integer, task text, identity uuid);
    END IF;
    IF resent IS NOT NULL THEN
        PERFORM relix_store.settle_result(touched.result_id) FROM (
            SELECT p.result_id FROM relix_store.repeats p WHERE p.source_id = ANY (resent)
            UNION
            SELECT (jsonb_array_elements(done -> 'results') ->> 'id')::integer
            ORDER BY 1) touched;
    END IF;
    RETURN QUERY SELECT unnest(resent);
END $$;
