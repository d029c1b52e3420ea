-- How an ingest keeps what is sent again from taking lasting space.

-- The ids of the rows, of sources not yet recorded, that only say again what a recorded one says.
CREATE OR REPLACE FUNCTION relix_store.known_readings(sources jsonb)
RETURNS bigint[] LANGUAGE plpgsql STABLE SET enable_seqscan = off AS $$
BEGIN
    RETURN ARRAY(
        SELECT n.id FROM jsonb_populate_recordset(NULL::relix_store.sources, sources) n
        WHERE n.accepted + n.revised + n.transcripts = 0
          AND NOT EXISTS (SELECT FROM relix_store.sources WHERE id = n.id OFFSET 0)
          AND EXISTS (
              SELECT FROM relix_store.sources s
              WHERE s.digest = n.digest
                AND (s.name, s.options, s.sender, s.rejected)
                    IS NOT DISTINCT FROM (n.name, n.options, n.sender, n.rejected)
              OFFSET 0));
END $$;

-- Deletes those of the sources that nothing rests on.
CREATE OR REPLACE FUNCTION relix_store.forget_sources(ids bigint[])
RETURNS void LANGUAGE plpgsql SET enable_seqscan = off AS $$
BEGIN
    DELETE FROM relix_store.sources WHERE id = ANY (ARRAY(
        SELECT id FROM relix_store.sources s
        WHERE id = ANY (ids) AND accepted + revised + transcripts = 0 AND digest IS NOT NULL
          AND retraction_id IS NULL
          AND NOT EXISTS (SELECT FROM relix_store.repeats WHERE source_id = s.id OFFSET 0)
          AND NOT EXISTS (SELECT FROM relix_store.spans WHERE source_id = s.id OFFSET 0)
        FOR UPDATE SKIP LOCKED));
END $$;

-- A reading that takes several commits is recorded before its digest is known, so it takes the
-- place of the earlier readings of its bytes.
CREATE OR REPLACE FUNCTION relix_store.forget_earlier_readings(ids bigint[])
RETURNS void LANGUAGE plpgsql SET enable_seqscan = off AS $$
BEGIN
    PERFORM relix_store.forget_sources(array_agg(earlier.id))
    FROM relix_store.sources s JOIN relix_store.sources earlier USING (digest, name, options)
    WHERE s.id = ANY (ids) AND earlier.id < s.id;
END $$;

-- `repeats` is [{result_id, source_id, arrivals}]. Those of a source that has no row are left out.
CREATE OR REPLACE FUNCTION relix_store.record_repeats(repeats jsonb)
RETURNS void LANGUAGE plpgsql SET enable_seqscan = off SET jit = off AS $$
DECLARE
    emptied bigint[];
BEGIN
    WITH given AS (
        SELECT p.result_id, p.source_id, hashtextextended(s.name, 0) AS name_hash, p.arrivals,
               s.retraction_id
        FROM jsonb_populate_recordset(NULL::relix_store.repeats, repeats) p,
        LATERAL (SELECT * FROM relix_store.sources WHERE id = p.source_id OFFSET 0) s
    ), overtaken AS (
        DELETE FROM relix_store.repeats p
        USING (SELECT result_id, name_hash, range_agg(arrivals) AS arrivals FROM given
               WHERE retraction_id IS NULL GROUP BY 1, 2) later
        WHERE (p.result_id, p.name_hash) = (later.result_id, later.name_hash)
          AND upper(p.arrivals) > lower(later.arrivals) AND p.arrivals && later.arrivals
        RETURNING p.result_id, p.source_id, p.name_hash, p.arrivals - later.arrivals AS rest
    ), written AS (
        INSERT INTO relix_store.repeats (result_id, source_id, name_hash, arrivals)
        SELECT result_id, source_id, name_hash, arrivals FROM given
        UNION ALL
        SELECT * FROM overtaken WHERE NOT isempty(rest)
    )
    SELECT array_agg(source_id) INTO emptied FROM overtaken
    WHERE isempty(rest) AND (SELECT rejected FROM relix_store.sources WHERE id = source_id) = 0;

    PERFORM relix_store.forget_sources(emptied);
END $$;
