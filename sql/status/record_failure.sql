INSERT INTO relix_store.publishes (host, directory, failed_at, failure) VALUES ($1, $2, now(), $3)
ON CONFLICT (host, directory) DO UPDATE SET failed_at = now(), failure = excluded.failure;
