INSERT INTO relix_store.alert_deliveries AS d VALUES ($1, $2, 1, clock_timestamp(), $3)
ON CONFLICT (receiver, event) DO UPDATE
SET attempts = d.attempts + 1, attempted_at = excluded.attempted_at, failure = excluded.failure;
