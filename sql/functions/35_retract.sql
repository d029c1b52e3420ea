-- Making, purging and undoing retractions. The caller holds the lock of sql/retract/lock.sql.
-- Each returns what daemon/store/retraction.h describes, or NULL when there is nothing to act on.

-- {result id: {standing, stored}}: its versions that are not retracted, and all of them.
CREATE OR REPLACE FUNCTION relix_store.count_versions(touched integer[])
RETURNS jsonb LANGUAGE sql STABLE AS $$
    SELECT jsonb_object_agg(id, (
        SELECT jsonb_build_object('standing', count(*) FILTER (WHERE NOT is_retracted),
                                  'stored', count(*))
        FROM relix_store.runs WHERE result_id = id))
    FROM unnest(touched) id;
$$;

-- Settles the results, and says how they differ from count_versions as it was before.
CREATE OR REPLACE FUNCTION relix_store.conclude_retraction(touched integer[], before jsonb)
RETURNS jsonb LANGUAGE sql AS $$
    SELECT relix_store.settle_result(id) FROM unnest(touched) id ORDER BY id;

    UPDATE relix_store.results r SET details = '{}', agent_versions = '{}'
    WHERE id = ANY (touched) AND NOT EXISTS (SELECT FROM relix_store.runs WHERE result_id = r.id);

    WITH changes AS (
        SELECT n.agent, n.benchmark,
               abs(sum((before -> key ->> 'standing')::bigint - (value ->> 'standing')::bigint))
                   AS runs,
               sum((before -> key ->> 'stored')::bigint - (value ->> 'stored')::bigint) AS deleted
        FROM jsonb_each(relix_store.count_versions(touched))
        JOIN relix_store.named_results n ON n.id = key::integer
        GROUP BY 1, 2)
    SELECT jsonb_build_object(
        'runs', coalesce(sum(runs), 0), 'deleted', coalesce(sum(deleted), 0),
        'results', coalesce(jsonb_agg(changes ORDER BY benchmark, agent), '[]'))
    FROM changes WHERE runs > 0 OR deleted > 0;
$$;

CREATE OR REPLACE FUNCTION relix_store.record_retraction(x relix_store.retractions, purge boolean)
RETURNS integer LANGUAGE sql AS $$
    INSERT INTO relix_store.retractions (source, batch, agent, benchmark, reason, made_by, purged_at)
    VALUES (x.source, x.batch, x.agent, x.benchmark, x.reason, x.made_by,
            CASE WHEN purge THEN now() END)
    RETURNING id;
$$;

-- Deletes the sources with their rejects and runs. A run that another source also sent passes to
-- that one, even if it is retracted or still being read. Returns how many did.
CREATE OR REPLACE FUNCTION relix_store.purge_sources(ids bigint[], touched integer[])
RETURNS bigint LANGUAGE plpgsql AS $$
DECLARE
    inherited bigint;
BEGIN
    DELETE FROM relix_store.repeats WHERE source_id IN (SELECT unnest(ids));
    UPDATE relix_store.runs r SET source_id = heir.source_id, line = 0
    FROM (
        SELECT DISTINCT ON (1, 2) p.result_id, again.arrival, p.source_id
        FROM relix_store.repeats p JOIN relix_store.sources s ON s.id = p.source_id,
             unnest(p.arrivals) again (arrival)
        WHERE p.result_id = ANY (touched)
        ORDER BY 1, 2, s.digest IS NULL, s.retraction_id IS NOT NULL, s.id) heir
    WHERE (r.result_id, r.arrival) = (heir.result_id, heir.arrival)
      AND r.result_id = ANY (touched) AND r.source_id IN (SELECT unnest(ids));
    GET DIAGNOSTICS inherited = ROW_COUNT;

    DELETE FROM relix_store.runs
    WHERE result_id = ANY (touched) AND source_id IN (SELECT unnest(ids));
    DELETE FROM relix_store.sources WHERE id IN (SELECT unnest(ids));
    UPDATE relix_store.retractions x SET purged_at = now()
    WHERE source IS NOT NULL AND restored_at IS NULL AND purged_at IS NULL
      AND NOT EXISTS (SELECT FROM relix_store.sources WHERE retraction_id = x.id);
    RETURN inherited;
END $$;

CREATE OR REPLACE FUNCTION relix_store.retract_sources(
    ids bigint[], x relix_store.retractions, purge boolean)
RETURNS jsonb LANGUAGE plpgsql AS $$
DECLARE
    touched integer[] := relix_store.results_of_sources(ids);
    before jsonb := relix_store.count_versions(touched);
    earlier integer;
    covered bigint;
    kept bigint;
    outcome jsonb;
BEGIN
    IF ids IS NULL THEN
        RETURN NULL;
    END IF;
    SELECT max(retraction_id), count(*) FILTER (WHERE purge OR retraction_id IS NULL)
    INTO earlier, covered FROM relix_store.sources WHERE id IN (SELECT unnest(ids));
    IF covered = 0 THEN
        RETURN jsonb_build_object('already', earlier);
    END IF;

    x.id := relix_store.record_retraction(x, purge);
    IF purge THEN
        kept := relix_store.purge_sources(ids, touched);
    ELSE
        UPDATE relix_store.sources SET retraction_id = x.id
        WHERE id IN (SELECT unnest(ids)) AND retraction_id IS NULL;
    END IF;
    outcome := relix_store.conclude_retraction(touched, before);
    IF NOT purge THEN
        SELECT count(*) INTO kept FROM relix_store.runs r
        WHERE result_id = ANY (touched) AND NOT is_retracted
          AND (source_id IN (SELECT unnest(ids)) OR (result_id, arrival) IN (
              SELECT p.result_id, unnest(p.arrivals) FROM relix_store.repeats p
              WHERE p.source_id IN (SELECT unnest(ids))));
    END IF;
    RETURN outcome || jsonb_build_object('id', x.id, 'sources', covered, 'kept', kept);
END $$;

CREATE OR REPLACE FUNCTION relix_store.retract_batch(x relix_store.retractions, purge boolean)
RETURNS jsonb LANGUAGE plpgsql AS $$
DECLARE
    touched integer[] := relix_store.results_of_batch(x);
    before jsonb := relix_store.count_versions(touched);
    within integer[];
    same integer;
BEGIN
    IF cardinality(touched) = 0 THEN
        RETURN NULL;
    END IF;
    SELECT array_agg(id),
           max(id) FILTER (WHERE (agent, benchmark) IS NOT DISTINCT FROM (x.agent, x.benchmark))
    INTO within, same
    FROM relix_store.retractions
    WHERE batch = x.batch AND restored_at IS NULL AND purged_at IS NULL
      AND (x.agent IS NULL OR agent = x.agent) AND (x.benchmark IS NULL OR benchmark = x.benchmark);
    IF same IS NOT NULL AND NOT purge THEN
        RETURN jsonb_build_object('already', same);
    END IF;

    x.id := relix_store.record_retraction(x, purge);
    IF purge THEN
        DELETE FROM relix_store.runs WHERE result_id = ANY (touched) AND batch = x.batch;
        -- The name is free again, so that a corrected batch can take it.
        UPDATE relix_store.retractions SET purged_at = now() WHERE id = ANY (within);
    END IF;
    RETURN relix_store.conclude_retraction(touched, before)
        || jsonb_build_object('id', x.id, 'sources', 0, 'kept', 0);
END $$;

CREATE OR REPLACE FUNCTION relix_store.undo_retraction(number integer, undone_by text)
RETURNS jsonb LANGUAGE plpgsql AS $$
DECLARE
    x relix_store.retractions;
    ids bigint[];
    touched integer[];
BEGIN
    UPDATE relix_store.retractions SET restored_at = now(), restored_by = undone_by
    WHERE id = number AND restored_at IS NULL AND purged_at IS NULL
    RETURNING * INTO x;
    IF NOT FOUND THEN
        RETURN NULL;
    END IF;
    ids := ARRAY(SELECT id FROM relix_store.sources WHERE retraction_id = number);
    UPDATE relix_store.sources SET retraction_id = NULL WHERE retraction_id = number;
    -- Not narrowed to its agent and benchmark, which may have been an alias that is gone.
    x.agent := NULL;
    x.benchmark := NULL;
    touched := CASE WHEN x.batch IS NULL THEN relix_store.results_of_sources(ids)
                    ELSE relix_store.results_of_batch(x) END;
    RETURN relix_store.conclude_retraction(touched, relix_store.count_versions(touched))
        || jsonb_build_object('id', number, 'sources', cardinality(ids), 'kept', 0);
END $$;
