-- Deleting what a retraction has withdrawn. The caller holds the locks on the touched results.

-- Deletes what belonged only to runs that are gone.
CREATE OR REPLACE FUNCTION relix_store.forget_runs(touched integer[])
RETURNS void LANGUAGE sql AS $$
    DELETE FROM relix_store.runs r
    WHERE result_id = ANY (touched) AND withdrawn_by = arrived_under AND NOT EXISTS (
        SELECT FROM relix_store.runs first
        WHERE (first.result_id, first.task, first.identity) = (r.result_id, r.task, r.identity)
          AND first.arrived_under IS NULL);
    DELETE FROM relix_store.transcripts
    WHERE result_id = ANY (touched) AND (result_id, arrival) IN (
        SELECT result_id, arrival FROM relix_store.transcripts WHERE result_id = ANY (touched)
        EXCEPT SELECT result_id, arrival FROM relix_store.runs WHERE result_id = ANY (touched));
    DELETE FROM relix_store.agent_details
    WHERE result_id = ANY (touched) AND (result_id, id) IN (
        SELECT result_id, id FROM relix_store.agent_details WHERE result_id = ANY (touched)
        EXCEPT SELECT result_id, details_id FROM relix_store.runs WHERE result_id = ANY (touched));
    SELECT relix_store.forget_annotations(touched);
    SELECT relix_store.derive_details(id) FROM unnest(touched) id;
$$;

-- Deletes the sources with their rejects, transcripts and runs. A run that another source also sent
-- passes to that one, even if it is retracted or still being read. Returns how many did.
CREATE OR REPLACE FUNCTION relix_store.purge_sources(ids bigint[], touched integer[])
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

    DELETE FROM relix_store.runs
    WHERE result_id = ANY (touched) AND source_id IN (SELECT unnest(ids));
    DELETE FROM relix_store.transcripts
    WHERE result_id = ANY (touched) AND source_id IN (SELECT unnest(ids));
    DELETE FROM relix_store.sources WHERE id IN (SELECT unnest(ids));
    PERFORM relix_store.forget_runs(touched);
    UPDATE relix_store.standing_retractions x SET purged_at = now()
    WHERE source IS NOT NULL
      AND NOT EXISTS (SELECT FROM relix_store.sources WHERE retraction_id = x.id);
    RETURN inherited;
END $$;

-- The batch's name is free again afterwards, so that a corrected batch can take it.
CREATE OR REPLACE FUNCTION relix_store.purge_batch(x relix_store.retractions, touched integer[])
RETURNS void LANGUAGE sql AS $$
    DELETE FROM relix_store.runs WHERE result_id = ANY (touched) AND batch = x.batch;
    SELECT relix_store.forget_runs(touched);
    UPDATE relix_store.standing_retractions SET purged_at = now()
    WHERE batch = x.batch AND (x.agent IS NULL OR agent = x.agent)
      AND (x.benchmark IS NULL OR benchmark = x.benchmark);
$$;
