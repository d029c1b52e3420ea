-- A trace that has given no run is deleted a week after its last span. Messages are kept for a week,
-- or for $1 days if that is less. A run's transcript is a copy of its own.
WITH abandoned AS (
    DELETE FROM relix_store.spans WHERE trace = ANY (ARRAY(
        SELECT DISTINCT trace FROM relix_store.spans s
        WHERE run IS NULL AND received_at < now() - interval '7 days' AND NOT EXISTS (
            SELECT FROM relix_store.spans
            WHERE trace = s.trace AND (run IS NOT NULL OR received_at >= now() - interval '7 days'))
        LIMIT 1000))
    RETURNING trace
), emptied AS (
    UPDATE relix_store.spans SET messages = NULL WHERE (trace, id, source_id) IN (
        SELECT trace, id, source_id FROM relix_store.spans
        WHERE messages IS NOT NULL AND received_at < now() - least($1::float8, 7) * interval '1 day'
          AND trace NOT IN (SELECT trace FROM abandoned)
        LIMIT 1000 FOR UPDATE SKIP LOCKED)
    RETURNING trace
)
SELECT FROM abandoned UNION ALL SELECT FROM emptied;
