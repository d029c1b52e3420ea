WITH counted AS (
    SELECT n.benchmark, n.agent, count(*) AS runs
    FROM relix_store.counted_runs n GROUP BY 1, 2
), received AS (
    SELECT count(*) AS sources, coalesce(sum(rejected), 0) AS rejects,
           coalesce(sum(rejected) FILTER (WHERE received_at > now() - interval '1 day'), 0)
               AS rejects_last_day,
           max(received_at) AS last_at
    FROM relix_store.sources
)
SELECT json_build_object(
    'runs', (SELECT coalesce(sum(runs), 0) FROM counted),
    'results', (SELECT count(*) FROM counted),
    'agents', (SELECT count(DISTINCT agent) FROM counted),
    'benchmarks', (SELECT count(DISTINCT benchmark) FROM counted),
    'sources', sources,
    'last_received_at', relix_store.utc(last_at),
    'rejects', rejects,
    'rejects_last_day', rejects_last_day,
    'retractions', (
        SELECT count(*) FROM relix_store.retractions
        WHERE restored_at IS NULL AND purged_at IS NULL),
    'stale_results', (SELECT count(*) FROM relix_store.stale_results),
    'snapshot', (SELECT max(id) FROM relix_store.snapshots),
    'snapshot_at', (
        SELECT relix_store.utc(created_at) FROM relix_store.snapshots ORDER BY id DESC LIMIT 1),
    'last_published_at', (SELECT relix_store.utc(max(published_at)) FROM relix_store.publishes),
    'sites', (
        SELECT coalesce(json_agg(site), '[]') FROM (
            SELECT host, directory, snapshot, relix_store.utc(published_at) AS published_at,
                   relix_store.utc(failed_at) AS failed_at, failure
            FROM relix_store.publishes p
            ORDER BY greatest(p.published_at, p.failed_at) DESC
            LIMIT 10) site),
    'database_bytes', pg_database_size(current_database()))
FROM received;
