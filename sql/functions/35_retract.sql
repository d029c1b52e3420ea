-- Making and undoing retractions. The caller holds the lock of sql/retract/lock.sql. Each returns
-- what daemon/store/retraction.h describes, or NULL when there is nothing to act on.

-- {result id: {standing, stored}}: its versions that are not withdrawn, and all of them.
CREATE OR REPLACE FUNCTION relix_store.count_versions(touched integer[])
RETURNS jsonb LANGUAGE sql STABLE AS $$
    SELECT jsonb_object_agg(id, (
        SELECT jsonb_build_object('standing', count(*) FILTER (WHERE NOT is_retracted),
                                  'stored', count(*))
        FROM relix_store.versions WHERE result_id = id))
    FROM unnest(touched) id;
$$;

-- Settles the runs that a retraction's coming or going can change: those with a version that is not
-- current, those of a retracted source, and those of its batch.
CREATE OR REPLACE FUNCTION relix_store.apply_retraction(x relix_store.retractions, touched integer[])
RETURNS void LANGUAGE sql AS $$
    SELECT relix_store.settle(array_agg(r.result_id), array_agg(r.task), array_agg(r.identity))
    FROM relix_store.versions r JOIN relix_store.sources s ON s.id = r.source_id
    WHERE r.result_id = ANY (touched)
      AND (NOT r.is_current OR s.retraction_id IS NOT NULL OR r.batch = x.batch)
    GROUP BY r.result_id;

    INSERT INTO relix_store.retracted_results (retraction_id, result_id, first_received_at)
    SELECT r.withdrawn_by, r.result_id, min(s.received_at)
    FROM relix_store.versions r JOIN relix_store.sources s ON s.id = r.source_id
    WHERE r.result_id = ANY (touched) AND r.withdrawn_by IS NOT NULL
    GROUP BY 1, 2
    ON CONFLICT DO NOTHING;
$$;

-- Marks the results changed, and says how they differ from count_versions as it was before.
CREATE OR REPLACE FUNCTION relix_store.conclude_retraction(
    x relix_store.retractions, touched integer[], before jsonb)
RETURNS jsonb LANGUAGE sql AS $$
    UPDATE relix_store.results SET changes = changes + 1 WHERE id = ANY (touched);

    WITH differences AS (
        SELECT key::integer AS id,
               (before -> key -> 'standing')::bigint - (value -> 'standing')::bigint AS runs,
               (before -> key -> 'stored')::bigint - (value -> 'stored')::bigint AS deleted
        FROM jsonb_each(relix_store.count_versions(touched))
    ), changes AS (
        SELECT n.agent, n.benchmark, abs(sum(runs)) AS runs, sum(deleted) AS deleted
        FROM differences JOIN relix_store.named_results n USING (id)
        GROUP BY 1, 2)
    SELECT jsonb_build_object(
        'id', x.id, 'sources', 0, 'kept', 0,
        'runs', coalesce(sum(runs), 0), 'deleted', coalesce(sum(deleted), 0),
        'results', coalesce(jsonb_agg(changes ORDER BY benchmark, agent), '[]'))
    FROM changes WHERE runs > 0 OR deleted > 0;
$$;

CREATE OR REPLACE FUNCTION relix_store.record_retraction(x relix_store.retractions)
RETURNS integer LANGUAGE sql AS $$
    DELETE FROM relix_store.finished_ingests; -- which are stale, and may quote what is purged
    INSERT INTO relix_store.retractions (id, source, batch, annotator, agent, benchmark, reason,
                                         made_by)
    SELECT coalesce(max(id), 0) + 1, x.source, x.batch, x.annotator, x.agent, x.benchmark, x.reason,
           x.made_by
    FROM relix_store.retractions
    RETURNING id;
$$;

-- How many versions that these sources sent are not withdrawn, as others sent them too.
CREATE OR REPLACE FUNCTION relix_store.count_kept(ids bigint[], touched integer[])
RETURNS bigint LANGUAGE sql STABLE AS $$
    SELECT count(*) FROM relix_store.versions r LEFT JOIN (
        SELECT result_id, range_agg(arrivals) AS arrivals FROM relix_store.repeats
        WHERE source_id IN (SELECT unnest(ids)) GROUP BY 1) repeated USING (result_id)
    LEFT JOIN unnest(ids) own (id) ON own.id = r.source_id
    WHERE r.result_id = ANY (touched) AND NOT r.is_retracted
      AND (own.id IS NOT NULL OR repeated.arrivals @> r.arrival);
$$;

CREATE OR REPLACE FUNCTION relix_store.retract_sources(
    x relix_store.retractions, paths text[], purge boolean)
RETURNS jsonb LANGUAGE plpgsql AS $$
DECLARE
    ids bigint[];
    found_now bigint[];
    touched integer[];
    before jsonb;
    earlier integer;
    covered bigint;
    kept bigint;
BEGIN
    -- A reading that ends before the locks are taken would vouch for the runs, so it must go too.
    LOOP
        found_now := relix_store.find_sources(x.source, paths);
        EXIT WHEN found_now IS NOT DISTINCT FROM ids;
        ids := found_now;
        touched := relix_store.lock_sources(ids);
    END LOOP;
    IF ids IS NULL THEN
        RETURN NULL;
    END IF;
    SELECT max(retraction_id), count(*) FILTER (WHERE purge OR retraction_id IS NULL)
    INTO earlier, covered FROM relix_store.sources WHERE id IN (SELECT unnest(ids));
    IF covered = 0 THEN
        RETURN jsonb_build_object('already', earlier);
    END IF;

    before := relix_store.count_versions(touched);
    x.id := relix_store.record_retraction(x);
    IF purge THEN
        kept := relix_store.purge_sources(x, ids, touched);
    ELSE
        UPDATE relix_store.sources SET retraction_id = x.id
        WHERE id IN (SELECT unnest(ids)) AND retraction_id IS NULL;
    END IF;
    PERFORM relix_store.apply_retraction(x, touched);
    kept := coalesce(kept, relix_store.count_kept(ids, touched));
    RETURN relix_store.conclude_retraction(x, touched, before)
        || jsonb_build_object('sources', covered, 'kept', kept);
END $$;

CREATE OR REPLACE FUNCTION relix_store.retract_batch(x relix_store.retractions, purge boolean)
RETURNS jsonb LANGUAGE plpgsql AS $$
DECLARE
    touched integer[] := relix_store.lock_batch(x);
    before jsonb := relix_store.count_versions(touched);
    same integer;
BEGIN
    IF cardinality(touched) = 0 AND NOT EXISTS (SELECT FROM relix_store.votes_of_batch(x)) THEN
        RETURN NULL;
    END IF;
    SELECT max(id) INTO same FROM relix_store.standing_retractions
    WHERE (batch, agent, benchmark) IS NOT DISTINCT FROM (x.batch, x.agent, x.benchmark);
    IF same IS NOT NULL AND NOT purge AND NOT EXISTS (
        SELECT FROM relix_store.versions
        WHERE result_id = ANY (touched) AND batch = x.batch AND NOT is_retracted) THEN
        RETURN jsonb_build_object('already', same);
    END IF;

    x.id := relix_store.record_retraction(x);
    IF purge THEN
        PERFORM relix_store.purge_batch(x, touched);
    END IF;
    PERFORM relix_store.apply_retraction(x, touched);
    RETURN relix_store.conclude_retraction(x, touched, before);
END $$;

CREATE OR REPLACE FUNCTION relix_store.undo_retraction(number integer, undone_by text)
RETURNS jsonb LANGUAGE plpgsql AS $$
DECLARE
    x relix_store.retractions;
    ids bigint[];
    touched integer[];
    before jsonb;
BEGIN
    UPDATE relix_store.standing_retractions SET restored_at = now(), restored_by = undone_by
    WHERE id = number
    RETURNING * INTO x;
    IF NOT FOUND THEN
        RETURN NULL;
    ELSIF x.annotator IS NOT NULL THEN
        RETURN relix_store.restore_annotator(x);
    END IF;
    ids := ARRAY(SELECT id FROM relix_store.sources WHERE retraction_id = number);
    -- Not narrowed to its agent and benchmark, which may have been an alias that is gone.
    x.agent := NULL;
    x.benchmark := NULL;
    touched := CASE WHEN x.batch IS NULL THEN relix_store.lock_sources(ids)
                    ELSE relix_store.lock_batch(x) END;
    before := relix_store.count_versions(touched);
    UPDATE relix_store.sources SET retraction_id = NULL WHERE retraction_id = number;
    PERFORM relix_store.apply_retraction(x, touched);
    RETURN relix_store.conclude_retraction(x, touched, before)
        || jsonb_build_object('sources', cardinality(ids));
END $$;
