-- Decides which versions of the given runs are retracted and which one of each is current.
-- The caller holds the lock on their results, and marks them changed.
CREATE OR REPLACE FUNCTION relix_store.settle(result_ids integer[], tasks text[], identities uuid[])
RETURNS void LANGUAGE sql SET enable_seqscan = off SET work_mem = '64MB' AS $$
    WITH versions AS (
        SELECT r.result_id, r.task, r.identity, r.arrival, r.precedence, r.status, r.finished_at,
               r.status = 'excluded' AND coalesce(r.reason ILIKE 'invalidated%', false)
                   AS invalidation,
               r.reason = 'invalidated until retried' AS awaits_retry,
               (r.batch IS NOT NULL AND EXISTS (
                   SELECT FROM relix_store.retractions x, relix_store.named_results n
                   WHERE x.batch = r.batch AND x.restored_at IS NULL AND x.purged_at IS NULL
                     AND n.id = r.result_id
                     AND (x.agent IS NULL OR x.agent IN (n.agent, n.logged_agent))
                     AND (x.benchmark IS NULL OR x.benchmark IN (n.benchmark, n.logged_benchmark))
               )) OR (s.retraction_id IS NOT NULL AND (r.result_id, r.arrival) NOT IN (
                   SELECT p.result_id, unnest(p.arrivals)
                   FROM relix_store.repeats p JOIN relix_store.sources ps ON ps.id = p.source_id
                   WHERE p.result_id IN (SELECT unnest(result_ids))
                     AND ps.retraction_id IS NULL AND ps.digest IS NOT NULL
               )) AS retracted
        FROM (SELECT DISTINCT * FROM unnest(result_ids, tasks, identities)) k (id, task, identity)
        JOIN relix_store.runs r
          ON r.result_id = k.id AND r.task = k.task COLLATE "C" AND r.identity = k.identity
        JOIN relix_store.sources s ON s.id = r.source_id
    ), weighed AS (
        -- A regrade keeps the run's time, so a grade with a later one is that of a retry.
        SELECT *, invalidation AND (awaits_retry AND finished_at < max(finished_at)
                      FILTER (WHERE status = 'graded' AND NOT retracted)
                      OVER (PARTITION BY result_id, task, identity)) IS NOT TRUE AS invalidated
        FROM versions
    ), judged AS (
        SELECT *, NOT retracted AND 1 = row_number() OVER (
                   PARTITION BY result_id, task, identity
                   ORDER BY retracted, precedence DESC, invalidated DESC, status = 'graded' DESC,
                            finished_at DESC NULLS LAST, arrival DESC) AS counts
        FROM weighed
    )
    UPDATE relix_store.runs r SET is_current = j.counts, is_retracted = j.retracted
    FROM judged j
    WHERE (r.result_id, r.task, r.identity, r.arrival) = (j.result_id, j.task, j.identity, j.arrival)
      AND (r.is_current, r.is_retracted) <> (j.counts, j.retracted);
$$;

-- Settles every run of a result and marks it changed, after a retraction came or went.
CREATE OR REPLACE FUNCTION relix_store.settle_result(result integer)
RETURNS void LANGUAGE sql AS $$
    UPDATE relix_store.results SET changes = changes + 1 WHERE id = result;
    SELECT relix_store.settle(array_agg(result_id), array_agg(task), array_agg(identity))
    FROM relix_store.runs WHERE result_id = result;
$$;
