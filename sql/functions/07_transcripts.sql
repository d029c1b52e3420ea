-- Storing, reading and deleting transcripts. Whoever changes those of a result holds its lock, so
-- that no opening is deleted while a new transcript comes to point at it.

-- Those that have not expired. A query that leaves out the body reads no text.
CREATE OR REPLACE VIEW relix_store.whole_transcripts AS
SELECT t.result_id, t.arrival, t.source_id, t.stored_at, coalesce(o.body, '') || t.rest AS body,
       t.signs
FROM relix_store.transcripts t
LEFT JOIN relix_store.transcript_openings o ON o.result_id = t.result_id AND o.id = t.opening_id
WHERE t.rest IS NOT NULL;

-- Queries read transcripts through the next four; see 06_versions.sql.

CREATE OR REPLACE VIEW relix_store.transcribed_runs AS
SELECT t.body, t.stored_at, r.*
FROM relix_store.logged_runs r JOIN relix_store.whole_transcripts t USING (result_id, arrival);

CREATE OR REPLACE FUNCTION relix_store.transcript_of(result integer, of_arrival bigint)
RETURNS TABLE (body text, stored_at timestamptz) LANGUAGE sql STABLE AS $$
    SELECT body, stored_at FROM relix_store.whole_transcripts
    WHERE result_id = result AND arrival = of_arrival;
$$;

-- The body stands in for signs that have not been kept yet.
CREATE OR REPLACE FUNCTION relix_store.signs_of(result integer, of_arrival bigint)
RETURNS TABLE (signs text) LANGUAGE sql STABLE AS $$
    SELECT coalesce(signs, body) FROM relix_store.whole_transcripts
    WHERE result_id = result AND arrival = of_arrival;
$$;

-- Whether any of these results has one, or any result at all.
CREATE OR REPLACE FUNCTION relix_store.has_transcripts(result_ids integer[] DEFAULT NULL)
RETURNS boolean LANGUAGE plpgsql STABLE SECURITY DEFINER SET search_path = pg_catalog, pg_temp
SET enable_seqscan = off SET plan_cache_mode = force_custom_plan AS $$
BEGIN
    PERFORM FROM relix_store.transcripts
    WHERE result_ids IS NULL OR result_id = ANY (result_ids) LIMIT 1;
    RETURN FOUND;
END $$;

-- Stores the transcripts that the given versions lack. Returns the source of each one stored.
-- An opening that several share is given with one of them, and is NULL for the others.
CREATE OR REPLACE FUNCTION relix_store.add_transcripts(
    restore_expired boolean, result_ids integer[], arrivals bigint[], source_ids bigint[],
    opening_ids bigint[], openings text[], rests text[])
RETURNS SETOF bigint LANGUAGE plpgsql SET enable_seqscan = off AS $$
DECLARE
    added record;
    used_openings bigint[] := '{}';
BEGIN
    IF restore_expired THEN
        DELETE FROM relix_store.transcripts t
        USING unnest(result_ids, arrivals) k (result_id, arrival)
        WHERE t.rest IS NULL AND t.result_id = k.result_id AND t.arrival = k.arrival;
    END IF;

    FOR added IN
        INSERT INTO relix_store.transcripts (result_id, arrival, source_id, opening_id, rest)
        SELECT unnest(result_ids), unnest(arrivals), unnest(source_ids), unnest(opening_ids),
               unnest(rests)
        ON CONFLICT DO NOTHING
        RETURNING source_id, opening_id
    LOOP
        used_openings := used_openings || added.opening_id;
        RETURN NEXT added.source_id;
    END LOOP;

    INSERT INTO relix_store.transcript_openings (result_id, id, body)
    SELECT * FROM unnest(result_ids, opening_ids, openings) o (result_id, id, body)
    WHERE body IS NOT NULL AND id = ANY (used_openings)
    ON CONFLICT DO NOTHING;
END $$;

CREATE OR REPLACE FUNCTION relix_store.forget_unused_openings(result_ids integer[])
RETURNS void LANGUAGE plpgsql AS $$
BEGIN
    DELETE FROM relix_store.transcript_openings o
    WHERE o.result_id = ANY (result_ids) AND NOT EXISTS (
        SELECT FROM relix_store.transcripts t
        WHERE t.result_id = o.result_id AND t.opening_id = o.id);
END $$;

-- Expires the oldest of those stored before the time, and returns their results. It takes a bounded
-- share, so that no writer waits long.
CREATE OR REPLACE FUNCTION relix_store.expire_transcripts(stored_before timestamptz)
RETURNS SETOF integer LANGUAGE plpgsql AS $$
DECLARE
    result_ids integer[];
    arrivals bigint[];
BEGIN
    SELECT array_agg(result_id), array_agg(arrival) INTO result_ids, arrivals FROM (
        SELECT result_id, arrival FROM relix_store.transcripts
        WHERE rest IS NOT NULL AND stored_at < stored_before ORDER BY stored_at LIMIT 1000) oldest;
    IF result_ids IS NULL THEN
        RETURN;
    END IF;

    RETURN QUERY SELECT unnest(relix_store.lock_results(result_ids));
    UPDATE relix_store.transcripts t SET opening_id = NULL, rest = NULL, signs = NULL
    FROM unnest(result_ids, arrivals) k (result_id, arrival)
    WHERE t.result_id = k.result_id AND t.arrival = k.arrival AND t.stored_at < stored_before;
    PERFORM relix_store.forget_unused_openings(result_ids);
    UPDATE relix_store.results SET changes = changes + 1 WHERE id = ANY (result_ids);
END $$;

-- Keeps signs, given as {result: {arrival: signs}}. They can be worked out again, so it takes no
-- result's lock, and passes over a transcript that someone is changing.
CREATE OR REPLACE FUNCTION relix_store.keep_signs(by_result jsonb)
RETURNS void LANGUAGE plpgsql SET enable_seqscan = off AS $$
DECLARE
    result integer;
    by_arrival jsonb;
BEGIN
    FOR result, by_arrival IN SELECT * FROM jsonb_each(by_result) LOOP
        UPDATE relix_store.transcripts SET signs = by_arrival ->> arrival::text
        WHERE result_id = result AND arrival = ANY (ARRAY(
            SELECT arrival FROM relix_store.transcripts
            WHERE result_id = result AND rest IS NOT NULL
              AND arrival = ANY (ARRAY(SELECT jsonb_object_keys(by_arrival)::bigint))
            FOR NO KEY UPDATE SKIP LOCKED));
    END LOOP;
END $$;
