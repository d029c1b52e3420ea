-- The steps around the COPY of an ingest. They are functions so that their plans are kept.

-- Creates and locks the results named by [[agent, benchmark], ...], and numbers new sources.
-- Creating comes first and each step has a fixed order, so that two writers cannot deadlock.
CREATE OR REPLACE FUNCTION relix_store.open_ingest(names jsonb, new_sources integer)
RETURNS json LANGUAGE plpgsql SET plan_cache_mode = force_generic_plan AS $$
BEGIN
    -- A retraction takes this lock exclusively.
    PERFORM pg_advisory_xact_lock_shared(hashtext('relix retractions'), 0);

    INSERT INTO relix_store.results (agent, benchmark)
    SELECT n ->> 0, n ->> 1 FROM jsonb_array_elements(names) n
    WHERE NOT EXISTS (
        SELECT FROM relix_store.results r WHERE r.agent = n ->> 0 AND r.benchmark = n ->> 1 OFFSET 0)
    ORDER BY 1, 2
    ON CONFLICT DO NOTHING;

    RETURN json_build_object(
        'results', (
            SELECT json_agg(json_build_array(id, arrivals, model) ORDER BY place) FROM (
                SELECT n.place, r.id, r.arrivals,
                       json_build_object('model', r.details -> 'model') AS model
                FROM jsonb_array_elements(names) WITH ORDINALITY n (pair, place)
                JOIN relix_store.results r ON r.agent = n.pair ->> 0 AND r.benchmark = n.pair ->> 1
                ORDER BY r.id
                FOR NO KEY UPDATE OF r) locked),
        'source_ids', ARRAY(
            SELECT nextval('relix_store.sources_id_seq') FROM generate_series(1, new_sources)),
        'batches_retracted', EXISTS (
            SELECT FROM relix_store.retractions
            WHERE batch IS NOT NULL AND restored_at IS NULL AND purged_at IS NULL));
END $$;

-- The stored versions of the given runs, each run's oldest first.
CREATE OR REPLACE FUNCTION relix_store.find_versions(
    result_ids integer[], tasks text[], identities uuid[])
RETURNS TABLE (place bigint, content uuid, arrival bigint, precedence integer, is_current boolean,
               is_retracted boolean, trial bigint)
LANGUAGE plpgsql SET enable_seqscan = off SET enable_bitmapscan = off SET enable_memoize = off
SET plan_cache_mode = force_generic_plan AS $$
BEGIN
    RETURN QUERY
    SELECT k.place, v.*
    FROM unnest(result_ids, tasks, identities) WITH ORDINALITY k (id, task, identity, place),
    LATERAL (
        SELECT r.content, r.arrival, r.precedence, r.is_current, r.is_retracted, r.trial
        FROM relix_store.runs r
        WHERE r.result_id = k.id AND r.task = k.task AND r.identity = k.identity
        ORDER BY r.arrival) v;
END $$;

-- Records what an ingest did. Returns the sources that only repeat a retracted one and so are
-- retracted too: the same bytes sent again, as by a retrying client, must not undo a retraction.
CREATE OR REPLACE FUNCTION relix_store.close_ingest(done jsonb)
RETURNS SETOF bigint LANGUAGE plpgsql SET plan_cache_mode = force_generic_plan AS $$
DECLARE
    retracted bigint[];
    outlasting bigint[];
BEGIN
    WITH written AS (
        INSERT INTO relix_store.sources AS s (id, name, format, options, digest, bytes, sender,
                                              accepted, duplicates, revised, rejected, retraction_id)
        SELECT n.id, n.name, n.format, n.options, n.digest, n.bytes, n.sender,
               n.accepted, n.duplicates, n.revised, n.rejected,
               CASE WHEN NOT n.gave_new_runs THEN (
                   SELECT o.retraction_id FROM relix_store.sources o
                   WHERE o.retraction_id IS NOT NULL AND o.digest = n.digest
                     AND o.options = n.options
                   LIMIT 1) END
        FROM jsonb_to_recordset(done -> 'sources') n (
            id bigint, name text, format text, options jsonb, digest text, bytes bigint, sender text,
            accepted bigint, duplicates bigint, revised bigint, rejected bigint,
            gave_new_runs boolean)
        ON CONFLICT (id) DO UPDATE SET
            format = excluded.format, digest = excluded.digest, bytes = excluded.bytes,
            accepted = s.accepted + excluded.accepted, revised = s.revised + excluded.revised,
            duplicates = s.duplicates + excluded.duplicates,
            rejected = s.rejected + excluded.rejected,
            retraction_id = coalesce(s.retraction_id, excluded.retraction_id)
        RETURNING s.id, s.retraction_id,
                  s.digest IS NOT NULL AND s.duplicates > 0 AND s.received_at < now() AS took_long)
    SELECT array_agg(w.id) FILTER (WHERE w.retraction_id IS NOT NULL),
           array_agg(w.id) FILTER (WHERE w.took_long)
    INTO retracted, outlasting FROM written w;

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
        details = CASE WHEN n.changed THEN r.details || n.details ELSE n.details || r.details END,
        agent_versions = ARRAY(
            SELECT unnest(r.agent_versions) UNION SELECT jsonb_object_keys(n.agent_versions)
            ORDER BY 1 LIMIT 100)
    FROM jsonb_to_recordset(done -> 'results')
         n (id integer, arrivals bigint, changed boolean, details jsonb, agent_versions jsonb)
    WHERE r.id = n.id AND (n.changed OR n.details || r.details <> r.details);

    IF done ? 'unsettled' THEN
        PERFORM relix_store.settle(array_agg(u.result_id), array_agg(u.task), array_agg(u.identity))
        FROM jsonb_to_recordset(done -> 'unsettled') u (result_id integer, task text, identity uuid);
    END IF;
    -- A source that has ended brings back the retracted runs that it repeated. If it took several
    -- commits, they may have been retracted only after it repeated them.
    IF done ? 'vouching' OR (outlasting IS NOT NULL AND EXISTS (
        SELECT FROM relix_store.sources WHERE retraction_id IS NOT NULL)) THEN
        PERFORM relix_store.settle_result(touched.result_id) FROM (
            SELECT DISTINCT p.result_id
            FROM (SELECT jsonb_array_elements_text(done -> 'vouching')::bigint
                  UNION SELECT unnest(outlasting)) v (id)
            JOIN relix_store.sources s ON s.id = v.id AND s.retraction_id IS NULL
            JOIN relix_store.repeats p ON p.source_id = s.id
            ORDER BY 1) touched
        WHERE EXISTS (
            SELECT FROM relix_store.runs r WHERE r.result_id = touched.result_id AND r.is_retracted);
    END IF;
    -- A source can be retracted while it is still being read.
    IF retracted IS NOT NULL THEN
        PERFORM relix_store.settle_result(n.id)
        FROM jsonb_to_recordset(done -> 'results') n (id integer, changed boolean) WHERE n.changed;
    END IF;
    RETURN QUERY SELECT unnest(retracted);
END $$;
