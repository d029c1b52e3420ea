-- One annotation record for each annotator of each run of agent $2 on benchmark $1, with its latest
-- word on each field, in the order in which they first spoke. $3 to $5 are a run_filter.
WITH said AS (
    SELECT DISTINCT ON (a.result_id, a.identity, w.name, f.key)
           a.result_id, a.identity, w.name, f.key, f.value,
           min(a.id) OVER (PARTITION BY a.result_id, a.identity, w.name) AS first_id,
           jsonb_build_object('agent', a.agent, 'benchmark', a.benchmark, 'task', a.task,
                              'id', a.run_id, 'trial', a.trial, 'batch', a.batch,
                              'condition', a.condition, 'variant', a.variant, 'annotator', w.name,
                              'run_key', a.result_id || '-' || a.identity) AS names
    FROM relix_store.run_annotations a
    JOIN relix_store.annotators w ON w.id = a.annotator_id, jsonb_each(a.fields) f
    WHERE a.benchmark = $1 AND a.agent = $2 AND a.unjudged IS NULL AND f.key <> 'outside_confidence'
      AND (a.result_id, w.name) NOT IN (SELECT * FROM relix_store.withdrawn_annotators)
      AND ($3::timestamptz IS NULL OR a.finished_at >= $3)
      AND ($4::timestamptz IS NULL OR a.finished_at < $4)
      AND ($5::text IS NULL OR a.batch = $5)
    ORDER BY a.result_id, a.identity, w.name, f.key, a.id DESC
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
