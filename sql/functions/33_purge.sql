-- Deleting what a retraction covers. The caller holds the locks on the touched results, and settles
-- them afterwards.

-- Deletes the versions of these sources or of the retraction's batch, and all that belonged only to
-- them. That includes later versions that are withdrawn only because they were.
CREATE OR REPLACE FUNCTION relix_store.purge_versions(
    x relix_store.retractions, source_ids bigint[], touched integer[])
RETURNS void LANGUAGE plpgsql AS $$
BEGIN
    WITH deleted AS (
        DELETE FROM relix_store.runs
        WHERE result_id = ANY (touched)
          AND (batch = x.batch OR source_id IN (SELECT unnest(source_ids)))
        RETURNING result_id, source_id, is_retracted, identity
    ), spans AS (
        DELETE FROM relix_store.spans WHERE run = ANY (ARRAY(SELECT identity FROM deleted)))
    INSERT INTO relix_store.retracted_results (retraction_id, result_id, first_received_at)
    SELECT x.id, result_id, min(received_at)
    FROM deleted JOIN relix_store.sources s ON s.id = source_id
    WHERE NOT is_retracted GROUP BY result_id;

    DELETE FROM relix_store.runs r
    WHERE result_id = ANY (touched) AND withdrawn_by = arrived_under AND NOT EXISTS (
        SELECT FROM relix_store.runs first
        WHERE (first.result_id, first.task, first.identity) = (r.result_id, r.task, r.identity)
          AND first.arrived_under IS NULL);
    DELETE FROM relix_store.transcripts
    WHERE result_id = ANY (touched) AND (result_id, arrival) IN (
        SELECT result_id, arrival FROM relix_store.transcripts WHERE result_id = ANY (touched)
        EXCEPT SELECT result_id, arrival FROM relix_store.runs WHERE result_id = ANY (touched));
    PERFORM relix_store.forget_unused_openings(touched);
    DELETE FROM relix_store.agent_details
    WHERE result_id = ANY (touched) AND (result_id, id) IN (
        SELECT result_id, id FROM relix_store.agent_details WHERE result_id = ANY (touched)
        EXCEPT SELECT result_id, details_id FROM relix_store.versions WHERE result_id = ANY (touched));
    PERFORM relix_store.forget_annotations(touched);
    PERFORM relix_store.derive_details(id) FROM unnest(touched) id;
END $$;

-- Deletes the sources with their rejects, spans, transcripts, votes and runs. A run that another source
-- also sent passes to that one, even if it is retracted or still being read. Returns how many did.
CREATE OR REPLACE FUNCTION relix_store.purge_sources(
    x relix_store.retractions, ids bigint[], touched integer[])
RETURNS bigint LANGUAGE plpgsql AS $$
DECLARE
    inherited bigint;
BEGIN
    DELETE FROM relix_store.repeats WHERE source_id IN (SELECT unnest(ids));
    WITH heirs AS (
        SELECT DISTINCT ON (1, 2) p.result_id, arrival, p.source_id
        FROM relix_store.repeats p JOIN relix_store.sources s ON s.id = p.source_id,
             unnest(p.arrivals) span, generate_series(lower(span), upper(span) - 1) arrival
        WHERE p.result_id = ANY (touched)
        ORDER BY 1, 2, s.retraction_id IS NOT NULL, s.digest IS NULL, s.id
    ), passed AS (
        UPDATE relix_store.runs r SET source_id = heirs.source_id, line = 0 FROM heirs
        WHERE (r.result_id, r.arrival) = (heirs.result_id, heirs.arrival)
          AND r.result_id = ANY (touched) AND r.source_id IN (SELECT unnest(ids))
        RETURNING r.source_id
    ), credited AS (
        UPDATE relix_store.sources s
        SET accepted = accepted + n.runs, duplicates = greatest(duplicates - n.runs, 0)
        FROM (SELECT source_id, count(*) AS runs FROM passed GROUP BY 1) n WHERE s.id = n.source_id
    )
    SELECT count(*) INTO inherited FROM passed;

    -- A run that another source completed may have its transcript from the spans of these.
    DELETE FROM relix_store.transcripts t USING relix_store.runs r
    WHERE (t.result_id, t.arrival) = (r.result_id, r.arrival) AND r.identity IN (
        SELECT run FROM relix_store.spans
        WHERE source_id IN (SELECT unnest(ids)) AND fields -> 'message_count' IS NOT NULL);
    DELETE FROM relix_store.transcripts
    WHERE result_id = ANY (touched) AND source_id IN (SELECT unnest(ids));
    PERFORM relix_store.purge_versions(x, ids, touched);
    DELETE FROM relix_store.votes WHERE source_id IN (SELECT unnest(ids));
    DELETE FROM relix_store.sources WHERE id IN (SELECT unnest(ids));
    UPDATE relix_store.standing_retractions emptied SET purged_at = now()
    WHERE source IS NOT NULL
      AND NOT EXISTS (SELECT FROM relix_store.sources WHERE retraction_id = emptied.id);
    RETURN inherited;
END $$;

-- The batch's name is free again afterwards, so that a corrected batch can take it.
CREATE OR REPLACE FUNCTION relix_store.purge_batch(x relix_store.retractions, touched integer[])
RETURNS void LANGUAGE sql AS $$
    SELECT relix_store.purge_versions(x, NULL, touched);
    DELETE FROM relix_store.votes WHERE identity IN (SELECT relix_store.votes_of_batch(x));
    -- A span that waits has no agent or benchmark yet, so only a purge of the whole batch takes it.
    DELETE FROM relix_store.spans p USING relix_store.sources s
    WHERE p.run IS NULL AND s.id = p.source_id AND s.options ->> 'batch' = x.batch
      AND x.agent IS NULL AND x.benchmark IS NULL;
    UPDATE relix_store.standing_retractions SET purged_at = now()
    WHERE batch = x.batch AND (x.agent IS NULL OR agent = x.agent)
      AND (x.benchmark IS NULL OR benchmark = x.benchmark);
$$;
