-- The steps around the COPY of an ingest. They are functions so that their plans are kept.

-- The advisory lock that an ingest shares for each of its batches, and a retraction of one takes
-- alone. There are few of them, since the server's room for locks is small.
CREATE OR REPLACE FUNCTION relix_store.batch_lock(batch text)
RETURNS bigint LANGUAGE sql IMMUTABLE
RETURN hashtextextended('relix batch', 0) # (hashtext(batch) & 255);

-- Takes an ingest's locks, creates its new results, and numbers its new sources. `wanted` is
-- {results: [[agent, benchmark], ...], new_sources, begun_sources: [id], batches: [name]}.
-- All writers lock batches, then sources, then results, each in order, so that none can deadlock.
CREATE OR REPLACE FUNCTION relix_store.open_ingest(wanted jsonb)
RETURNS json LANGUAGE plpgsql SET plan_cache_mode = force_generic_plan AS $$
DECLARE
    retracted_batches json;
    retracted_sources json;
BEGIN
    IF wanted ? 'batches' THEN
        PERFORM pg_advisory_xact_lock_shared(key) FROM (
            SELECT DISTINCT relix_store.batch_lock(batch) AS key
            FROM jsonb_array_elements_text(wanted -> 'batches') batch ORDER BY 1) keys;
        SELECT json_agg(batch) INTO retracted_batches
        FROM relix_store.standing_retractions WHERE wanted -> 'batches' ? batch;
    END IF;
    IF wanted ? 'begun_sources' THEN
        SELECT json_agg(id) FILTER (WHERE retraction_id IS NOT NULL) INTO retracted_sources FROM (
            SELECT id, retraction_id FROM relix_store.sources
            WHERE id = ANY (ARRAY(
                SELECT jsonb_array_elements_text(wanted -> 'begun_sources')::bigint))
            ORDER BY id FOR NO KEY UPDATE) locked;
    END IF;

    INSERT INTO relix_store.results (agent, benchmark)
    SELECT n ->> 0, n ->> 1 FROM jsonb_array_elements(wanted -> 'results') n
    WHERE NOT EXISTS (
        SELECT FROM relix_store.results r WHERE r.agent = n ->> 0 AND r.benchmark = n ->> 1 OFFSET 0)
    ORDER BY 1, 2
    ON CONFLICT DO NOTHING;

    RETURN json_build_object(
        'results', (
            SELECT json_agg(json_build_array(id, arrivals, format1_arrivals, details_id, model)
                            ORDER BY place)
            FROM (
                SELECT n.place, r.id, r.arrivals, r.format1_arrivals, r.details_id,
                       r.details -> 'model' AS model
                FROM jsonb_array_elements(wanted -> 'results') WITH ORDINALITY n (pair, place)
                JOIN relix_store.results r ON r.agent = n.pair ->> 0 AND r.benchmark = n.pair ->> 1
                ORDER BY r.id
                FOR NO KEY UPDATE OF r) locked),
        'source_ids', ARRAY(
            SELECT nextval('relix_store.sources_id_seq')
            FROM generate_series(1, (wanted -> 'new_sources')::integer)),
        'retracted_batches', retracted_batches, 'retracted_sources', retracted_sources);
END $$;

-- The stored versions of the given runs, each run's oldest first.
CREATE OR REPLACE FUNCTION relix_store.find_versions(
    result_ids integer[], tasks text[], identities uuid[])
RETURNS TABLE (place bigint, content uuid, arrival bigint, precedence integer, is_current boolean,
               withdrawn_by integer, trial bigint, lacks_own_details boolean, agent_version text)
LANGUAGE plpgsql SET enable_seqscan = off SET enable_bitmapscan = off SET enable_memoize = off
SET plan_cache_mode = force_generic_plan AS $$
BEGIN
    RETURN QUERY
    SELECT k.place, v.*
    FROM unnest(result_ids, tasks, identities) WITH ORDINALITY k (id, task, identity, place),
    LATERAL (
        SELECT r.content, r.arrival, r.precedence, r.is_current, r.withdrawn_by, r.trial,
               r.details_id = 0, r.agent_version
        FROM relix_store.runs r
        WHERE r.result_id = k.id AND r.task = k.task AND r.identity = k.identity
        ORDER BY r.arrival) v;
END $$;

-- Records what an ingest did. Beside its sources, `done` has the rows of rejects, repeats, details and
-- results; the ids of the sources that have ended and stored nothing; and the format-1 versions
-- whose own details or whose tasks' dates have come.
CREATE OR REPLACE FUNCTION relix_store.close_ingest(new_sources jsonb, done jsonb)
RETURNS void LANGUAGE plpgsql SET plan_cache_mode = force_generic_plan AS $$
DECLARE
    known bigint[] := '{}';
BEGIN
    IF done ? 'empty_sources' THEN
        known := relix_store.known_readings(new_sources);
    END IF;
    INSERT INTO relix_store.sources AS s (id, name, format, options, digest, bytes, sender, replaces,
                                          accepted, duplicates, revised, rejected, transcripts)
    SELECT id, name, format, options, digest, bytes, sender, replaces,
           accepted, duplicates, revised, rejected, transcripts
    FROM jsonb_populate_recordset(NULL::relix_store.sources, new_sources)
    WHERE id NOT IN (SELECT unnest(known))
    ON CONFLICT (id) DO UPDATE SET
        format = excluded.format, digest = excluded.digest, bytes = excluded.bytes,
        accepted = s.accepted + excluded.accepted, revised = s.revised + excluded.revised,
        duplicates = s.duplicates + excluded.duplicates, rejected = s.rejected + excluded.rejected,
        transcripts = s.transcripts + excluded.transcripts;

    IF done ? 'rejects' THEN
        INSERT INTO relix_store.rejects
        SELECT * FROM jsonb_populate_recordset(NULL::relix_store.rejects, done -> 'rejects')
        WHERE source_id NOT IN (SELECT unnest(known));
    END IF;
    IF done ? 'repeats' THEN
        PERFORM relix_store.record_repeats(done -> 'repeats');
    END IF;
    IF done ? 'empty_sources' THEN
        PERFORM relix_store.forget_earlier_readings(
            ARRAY(SELECT jsonb_array_elements_text(done -> 'empty_sources')::bigint));
    END IF;

    UPDATE relix_store.results r
    SET arrivals = n.arrivals, changes = r.changes + 1, has_task_dates = r.has_task_dates OR n.dated
    FROM jsonb_to_recordset(done -> 'results') n (id integer, arrivals bigint, dated boolean)
    WHERE r.id = n.id;

    IF done ? 'details' THEN
        INSERT INTO relix_store.agent_details
        SELECT result_id, id, details::jsonb, is_shared FROM jsonb_to_recordset(done -> 'details')
            d (result_id integer, id bigint, details text, is_shared boolean)
        ON CONFLICT DO NOTHING;
        PERFORM relix_store.add_details(result_id, array_agg(id ORDER BY last_counted))
        FROM jsonb_to_recordset(done -> 'details') d (result_id integer, id bigint,
                                                     last_counted bigint)
        WHERE last_counted IS NOT NULL GROUP BY result_id;
    END IF;
    IF done ? 'described' THEN
        PERFORM relix_store.describe_format1_versions(done -> 'described');
    END IF;
    IF done ? 'dated' THEN
        PERFORM relix_store.date_format1_versions(done -> 'dated');
    END IF;
END $$;
