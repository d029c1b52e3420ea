-- The columns of struct site_status.
SELECT host, directory, snapshot, relix_store.utc(published_at) AS published_at,
       relix_store.utc(failed_at) AS failed_at, failure
FROM relix_store.publishes p
ORDER BY greatest(p.published_at, p.failed_at) DESC
LIMIT $1;
