-- Decides which versions of the given runs are withdrawn and which one of each is current. Nothing
-- else does: an ingest only takes the first version of a run to be current, if no retraction can
-- apply to it. The caller holds the lock on their results, and marks them changed.
CREATE OR REPLACE FUNCTION relix_store.settle(result_ids integer[], tasks text[], identities uuid[])
RETURNS void LANGUAGE plpgsql SET enable_seqscan = off SET work_mem = '64MB' SET jit = off AS $$
DECLARE
    redescribed integer[];
BEGIN
    WITH vouched AS MATERIALIZED (
        SELECT p.result_id, range_agg(p.arrivals) AS arrivals
        FROM relix_store.repeats p JOIN relix_store.sources s ON s.id = p.source_id
        WHERE p.result_id IN (SELECT unnest(result_ids)) AND s.retraction_id IS NULL
        GROUP BY 1
    ), batches AS MATERIALIZED (
        SELECT x.id, x.batch, x.made_at, n.id AS result_id
        FROM relix_store.standing_retractions x JOIN relix_store.named_results n
          ON (x.agent IS NULL OR x.agent IN (n.agent, n.logged_agent))
         AND (x.benchmark IS NULL OR x.benchmark IN (n.benchmark, n.logged_benchmark))
        WHERE x.batch IS NOT NULL AND n.id IN (SELECT unnest(result_ids))
    ), versions AS MATERIALIZED (
        SELECT r.result_id, r.task, r.identity, r.arrival, r.precedence, r.status, r.finished_at,
               r.invalidation, r.details_id, r.is_current AS counted,
               coalesce(
                   -- A withdrawn run does not return as a new version, unless that leaves the
                   -- retracted batch for another.
                   CASE WHEN r.arrived_under IS NOT NULL THEN (
                       SELECT x.id FROM relix_store.standing_retractions x
                       WHERE x.id = r.arrived_under AND (x.batch IS NULL OR r.batch IS NULL)) END,
                   CASE WHEN s.retraction_id IS NOT NULL AND NOT EXISTS (
                       SELECT FROM vouched v
                       WHERE v.result_id = r.result_id AND v.arrivals @> r.arrival)
                   THEN s.retraction_id END,
                   (SELECT min(b.id) FROM batches b
                    WHERE b.result_id = r.result_id AND b.batch = r.batch
                      AND NOT (s.replaces AND s.received_at > b.made_at))) AS withdrawn_by
        FROM (SELECT DISTINCT * FROM unnest(result_ids, tasks, identities)) k (id, task, identity),
             relix_store.versions_of(k.id, k.task, k.identity) r
        JOIN relix_store.sources s ON s.id = r.source_id
    ), weighed AS (
        -- A regrade keeps the run's time, so a grade with a later one is that of a retry.
        SELECT *, invalidation IS NOT NULL AND (
                      invalidation = 'until_retried' AND finished_at < max(finished_at)
                          FILTER (WHERE status = 'graded' AND withdrawn_by IS NULL)
                          OVER (PARTITION BY result_id, task, identity)) IS NOT TRUE AS invalidated
        FROM versions
    ), judged AS (
        SELECT *, withdrawn_by IS NULL AND 1 = row_number() OVER (
                   PARTITION BY result_id, task, identity
                   ORDER BY withdrawn_by IS NOT NULL, precedence DESC, invalidated DESC,
                            status = 'graded' DESC, finished_at DESC NULLS LAST, arrival DESC)
                   AS counts
        FROM weighed
    ), updated AS (
        UPDATE relix_store.runs r
        SET is_current = j.counts, withdrawn_by = j.withdrawn_by,
            is_retracted = j.withdrawn_by IS NOT NULL
        FROM judged j
        WHERE (r.result_id, r.task, r.identity, r.arrival)
            = (j.result_id, j.task, j.identity, j.arrival)
          AND (r.is_current, r.withdrawn_by) IS DISTINCT FROM (j.counts, j.withdrawn_by)
        RETURNING j.*
    )
    SELECT array_agg(DISTINCT result_id) INTO redescribed FROM (
        SELECT result_id FROM updated
        GROUP BY result_id, task, identity
        HAVING max(details_id) FILTER (WHERE counted)
            IS DISTINCT FROM max(details_id) FILTER (WHERE counts)) other_details;

    PERFORM relix_store.derive_details(id) FROM unnest(redescribed) id;
END $$;
