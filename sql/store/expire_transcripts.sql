-- A bounded share at a time, so that no transaction holds many rows for long.
UPDATE relix_store.transcripts SET body = NULL
WHERE (result_id, arrival) IN (
    SELECT result_id, arrival FROM relix_store.transcripts
    WHERE body IS NOT NULL AND stored_at < now() - $1::float8 * interval '1 day'
    ORDER BY stored_at LIMIT 1000 FOR UPDATE SKIP LOCKED);
