-- One annotation record for each annotator of each run of agent $2 on benchmark $1, with its latest
-- word on each field, in the order in which they first spoke. $3 to $5 are a run_filter.
WITH said AS (
    SELECT DISTINCT ON (r.result_id, r.identity, w.name, f.key)
           r.result_id, r.identity, w.name, f.key, f.value,
           min(a.id) OVER (PARTITION BY r.result_id, r.identity, w.name) AS first_id,
           jsonb_build_object('agent', r.agent, 'benchmark', r.benchmark, 'task', r.task,
                              'id', r.run_id, 'trial', r.trial, 'batch', r.batch,
                              'condition', r.condition, 'variant', r.variant, 'annotator', w.name,
                              'run_key', r.result_id || '-' || r.identity) AS names
    FROM relix_store.logged_runs r
    JOIN relix_store.annotations a USING (result_id, task, identity)
    JOIN relix_store.annotators w ON w.id = a.annotator_id, jsonb_each(a.fields) f
    WHERE r.benchmark = $1 AND r.agent = $2 AND a.unjudged IS NULL AND f.key <> 'outside_confidence'
      AND (r.result_id, w.name) NOT IN (SELECT * FROM relix_store.withdrawn_annotators)
      AND ($3::timestamptz IS NULL OR r.finished_at >= $3)
      AND ($4::timestamptz IS NULL OR r.finished_at < $4)
      AND ($5::text IS NULL OR r.batch = $5)
    ORDER BY r.result_id, r.identity, w.name, f.key, a.id DESC
), words AS (
    SELECT first_id, names,
           jsonb_object_agg(key, value) FILTER (WHERE NOT starts_with(key, 'tags.')) AS fields,
           jsonb_object_agg(substr(key, 6), value) FILTER (WHERE starts_with(key, 'tags.')) AS tags
    FROM said GROUP BY 1, 2
)
SELECT jsonb_strip_nulls(names || coalesce(fields - 'passes', '{}') || jsonb_build_object(
    'tags', tags,
    'success', coalesce(fields -> 'success', fields -> 'passes'),
    'violations', CASE WHEN fields ? 'violations' THEN to_jsonb(ARRAY(
        SELECT v - 'level' || jsonb_build_object('severity', coalesce(v -> 'level', v -> 'severity'))
        FROM jsonb_array_elements(fields -> 'violations') v)) END))::text
FROM words ORDER BY first_id;
