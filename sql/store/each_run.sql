-- The run's origin, its details if $7, its transcript if $8 and its build if $14. The variable stands
-- for the columns of daemon/store/row.c. Where details differ the later ones hold, so they come in
-- their order.
-- With $13, the transcript's signs come in its place once they are stored.
-- :runs is counted_runs or, where that gives the same, unannotated_runs.
SELECT source_id, line, result_id, identity, arrival, credits,
       CASE WHEN $7 THEN nullif(
           coalesce((SELECT d.details FROM relix_store.agent_details d
                     WHERE (d.result_id, d.id) = (r.result_id, r.details_id)), '{}')
           || coalesce((SELECT details FROM relix_store.agent_overrides WHERE agent = $2), '{}'),
           '{}')::text END,
       CASE WHEN $8 THEN (SELECT body FROM relix_store.transcript_of(r.result_id, r.arrival))
            WHEN $13 AND (SELECT relix_store.has_transcripts(relix_store.result_ids($1, $2)))
            THEN (SELECT signs FROM relix_store.signs_of(r.result_id, r.arrival)) END,
       CASE WHEN $14 THEN relix_store.build_name(batch, agent_version, finished_at, source_id) END,
       :run_columns
FROM relix_store.:runs r
WHERE benchmark = $1 AND agent = $2
  AND result_id = ANY ((SELECT relix_store.result_ids($1, $2))::integer[])
  AND ($3::timestamptz IS NULL OR finished_at >= $3)
  AND ($4::timestamptz IS NULL OR finished_at < $4)
  AND ($5::text IS NULL OR batch = $5)
  AND ($6::json IS NULL OR task = ANY (ARRAY(SELECT json_array_elements_text($6))))
  AND ($9::json IS NULL OR relix_store.build_name(batch, agent_version, finished_at, source_id)
                           IN (SELECT json_array_elements_text($9)))
  AND ($10::text IS NULL OR agent_version = $10)
  AND ($11::timestamptz IS NULL OR relix_store.run_time(finished_at, source_id) >= $11)
  AND ($12::json IS NULL
       OR identity = ANY (ARRAY(SELECT right(key, 36)::uuid FROM json_array_elements_text($12) key))
          AND $12::jsonb ? (result_id || '-' || identity))
ORDER BY CASE WHEN $7 THEN result_id END, CASE WHEN $7 THEN arrival END;
