INSERT INTO relix_store.publishes (host, directory, snapshot, published_at)
VALUES ($1, $2, $3, now())
ON CONFLICT (host, directory) DO UPDATE SET
    snapshot = excluded.snapshot, published_at = now(), failed_at = NULL, failure = NULL;
