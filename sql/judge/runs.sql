-- The runs of result $1 that arrived after $4, with what the judge $2 in version $3 has made of them.
-- $5 to $7 are a run_filter, and $8 and $9 name one run. With $10, the transcript comes too,
-- unless the judge's answer stands. $11 and $12 are the builds and version of a run_choice.
SELECT r.task, r.identity::text, r.arrival, r.status = 'pending', r.confidence IS NOT NULL,
       r.actions, t.stored_at IS NOT NULL, said.attempts, said.answer = said.latest,
       (SELECT a.fields::text FROM relix_store.annotations a
        WHERE (a.result_id, a.task, a.identity, a.id) = (r.result_id, r.task, r.identity, said.answer)
          AND (said.answer < said.latest OR a.fields ? 'outside_confidence')),
       said.may_pass,
       CASE WHEN $10 AND said.answer = said.latest IS NOT TRUE THEN t.body END
FROM relix_store.logged_runs r
LEFT JOIN relix_store.transcript_of(r.result_id, r.arrival) t ON true,
LATERAL (
    SELECT count(*) FILTER (WHERE is_same) AS attempts,
           max(a.id) FILTER (WHERE is_same AND a.unjudged IS NULL) AS answer,
           max(a.id) FILTER (WHERE a.unjudged IS NULL) AS latest,
           bool_and(a.unjudged = 'failed' AND a.made_at < now() - interval '10 minutes')
               FILTER (WHERE is_same) AS may_pass
    FROM relix_store.annotations a
    JOIN relix_store.annotators w ON w.id = a.annotator_id AND w.name = $2,
    LATERAL (SELECT w.version = $3 AND a.run_arrival = r.arrival
                    AND (a.saw_transcript OR t.stored_at IS NULL)) same (is_same)
    WHERE (a.result_id, a.task, a.identity) = (r.result_id, r.task, r.identity)) said
WHERE r.result_id = $1 AND r.status <> 'excluded' AND r.arrival > $4
  AND ($5::timestamptz IS NULL OR r.finished_at >= $5)
  AND ($6::timestamptz IS NULL OR r.finished_at < $6)
  AND ($7::text IS NULL OR r.batch = $7)
  AND ($8::text IS NULL OR (r.task = $8 AND r.identity = $9))
  AND ($11::json IS NULL
       OR relix_store.build_name(r.batch, r.agent_version, r.finished_at, r.source_id)
          = ANY (ARRAY(SELECT json_array_elements_text($11))))
  AND ($12::text IS NULL OR r.agent_version = $12);
