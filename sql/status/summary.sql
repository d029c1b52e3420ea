-- The columns of struct store_status. $1 is the formula version.
WITH counted AS (
    SELECT coalesce(sum(runs), 0) AS runs, coalesce(sum(pending), 0) AS pending_runs,
           count(*) AS results, count(DISTINCT agent) AS agents,
           count(DISTINCT benchmark) AS benchmarks
    FROM (SELECT benchmark, agent, count(*) AS runs,
                 count(*) FILTER (WHERE status = 'pending') AS pending
          FROM relix_store.counted_runs GROUP BY 1, 2) n
), received AS (
    SELECT count(*) AS sources, coalesce(sum(rejected), 0) AS rejects,
           coalesce(sum(rejected) FILTER (WHERE received_at > now() - interval '1 day'), 0)
               AS rejects_last_day,
           relix_store.utc(max(received_at)) AS last_received_at
    FROM relix_store.sources
)
SELECT counted.*, received.*,
       (SELECT count(*) FROM relix_store.retractions
        WHERE restored_at IS NULL AND purged_at IS NULL) AS retractions,
       (SELECT count(*) FROM relix_store.stale_results($1)) AS stale_results,
       (SELECT max(id) FROM relix_store.snapshots) AS snapshot,
       (SELECT relix_store.utc(created_at) FROM relix_store.snapshots ORDER BY id DESC LIMIT 1)
           AS snapshot_at,
       (SELECT relix_store.utc(max(published_at)) FROM relix_store.publishes) AS last_published_at,
       pg_database_size(current_database()) AS database_bytes
FROM counted, received;
