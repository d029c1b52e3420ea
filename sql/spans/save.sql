-- $1 is the source of the new spans in $2. $3 is [{trace, run}], where a trace with no run is dropped.
WITH fates AS (
    SELECT * FROM json_to_recordset($3) f (trace uuid, run uuid)
), dropped AS (
    DELETE FROM relix_store.spans WHERE trace = ANY (ARRAY(SELECT trace FROM fates WHERE run IS NULL))
), sent AS (
    SELECT * FROM json_to_recordset($2) n (trace uuid, id text, run uuid, fields json, messages json)
), joined AS (
    UPDATE relix_store.spans s SET run = f.run FROM fates f
    WHERE s.trace = ANY (ARRAY(SELECT trace FROM fates WHERE run IS NOT NULL))
      AND s.trace = f.trace AND s.run IS DISTINCT FROM f.run
      AND (s.trace, s.id) NOT IN (SELECT trace, id FROM sent)
)
INSERT INTO relix_store.spans (trace, id, source_id, run, fields, messages)
SELECT trace, sent.id, source.id, run, fields, messages
FROM sent, (SELECT id FROM relix_store.sources WHERE id = $1 FOR KEY SHARE) source
ON CONFLICT (trace, id, source_id) DO UPDATE
SET run = excluded.run, fields = excluded.fields, messages = excluded.messages, received_at = now();
