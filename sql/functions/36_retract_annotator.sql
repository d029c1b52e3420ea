-- Withdrawing an annotator, as 35_retract.sql withdraws runs.

-- The results that the annotator spoke of, within the retraction's agent and benchmark.
CREATE OR REPLACE FUNCTION relix_store.annotated_by(x relix_store.retractions)
RETURNS TABLE (result_id integer, annotations bigint, first_made_at timestamptz)
LANGUAGE sql STABLE AS $$
    SELECT n.id, count(*), min(a.made_at)
    FROM relix_store.named_results n
    JOIN relix_store.annotations a ON a.result_id = n.id
    JOIN relix_store.annotators w ON w.id = a.annotator_id AND w.name = x.annotator
    WHERE (x.agent IS NULL OR x.agent IN (n.agent, n.logged_agent))
      AND (x.benchmark IS NULL OR x.benchmark IN (n.benchmark, n.logged_benchmark))
    GROUP BY 1 ORDER BY 1;
$$;

-- What daemon/store/retraction.h describes.
CREATE OR REPLACE FUNCTION relix_store.annotator_outcome(x relix_store.retractions, touched integer[])
RETURNS jsonb LANGUAGE sql STABLE AS $$
    SELECT jsonb_build_object(
        'id', x.id, 'annotator', x.annotator, 'sources', 0, 'kept', 0, 'runs', 0, 'deleted', 0,
        'annotations', coalesce(sum(annotations), 0),
        'results', coalesce(jsonb_agg(changes ORDER BY benchmark, agent), '[]'))
    FROM (SELECT n.agent, n.benchmark, 0 AS runs, 0 AS deleted, sum(annotations) AS annotations
          FROM relix_store.annotated_by(x) a JOIN relix_store.named_results n ON n.id = a.result_id
          WHERE n.id = ANY (touched)
          GROUP BY 1, 2) changes;
$$;

CREATE OR REPLACE FUNCTION relix_store.apply_annotator_retraction(touched integer[])
RETURNS void LANGUAGE sql AS $$
    SELECT relix_store.recombine_annotations(id) FROM unnest(relix_store.lock_results(touched)) id;
$$;

CREATE OR REPLACE FUNCTION relix_store.retract_annotator(x relix_store.retractions, purge boolean)
RETURNS jsonb LANGUAGE plpgsql AS $$
DECLARE
    touched integer[];
    same integer := max(id) FROM relix_store.standing_retractions
        WHERE (annotator, agent, benchmark) IS NOT DISTINCT FROM (x.annotator, x.agent, x.benchmark);
    outcome jsonb;
BEGIN
    PERFORM pg_advisory_xact_lock(hashtext('relix annotators'), 0);
    touched := ARRAY(SELECT result_id FROM relix_store.annotated_by(x));
    IF cardinality(touched) = 0 THEN
        RETURN NULL;
    ELSIF same IS NOT NULL AND NOT purge THEN
        RETURN jsonb_build_object('already', same);
    END IF;

    x.id := relix_store.record_retraction(x);
    outcome := relix_store.annotator_outcome(x, touched);
    INSERT INTO relix_store.retracted_results (retraction_id, result_id, first_received_at)
    SELECT x.id, result_id, first_made_at FROM relix_store.annotated_by(x);
    IF purge THEN
        PERFORM relix_store.lock_results(touched);
        DELETE FROM relix_store.annotations
        WHERE result_id = ANY (touched)
          AND annotator_id IN (SELECT id FROM relix_store.annotators WHERE name = x.annotator);
        -- The name is free again.
        UPDATE relix_store.standing_retractions SET purged_at = now()
        WHERE annotator = x.annotator AND (x.agent IS NULL OR agent = x.agent)
          AND (x.benchmark IS NULL OR benchmark = x.benchmark);
    END IF;
    PERFORM relix_store.apply_annotator_retraction(touched);
    RETURN outcome;
END $$;

-- For a retraction that has just been marked as undone.
CREATE OR REPLACE FUNCTION relix_store.restore_annotator(x relix_store.retractions)
RETURNS jsonb LANGUAGE plpgsql AS $$
DECLARE
    outcome jsonb;
BEGIN
    PERFORM pg_advisory_xact_lock(hashtext('relix annotators'), 0);
    outcome := relix_store.annotator_outcome(x, ARRAY(
        SELECT result_id FROM relix_store.annotated_by(x)
        WHERE x.annotator <> ALL (relix_store.withdrawn_from(result_id))));
    -- Not narrowed to its agent and benchmark, which may have been an alias that is gone.
    x.agent := NULL;
    x.benchmark := NULL;
    PERFORM relix_store.apply_annotator_retraction(
        ARRAY(SELECT result_id FROM relix_store.annotated_by(x)));
    RETURN outcome;
END $$;
