-- The columns of row.h, then the run's origin.
SELECT task, task_group, run_id, batch, trial, condition, variant, status, reason, success, score,
       confidence, abstained, finished_at, actions, failed_actions, resource_names,
       resource_amounts, violation_constraints, violation_levels, violation_severities,
       violation_evidence, tag_names, tag_values, rubric, source_id, line
FROM relix_store.counted_runs
WHERE benchmark = $1 AND agent = $2
  AND ($3::timestamptz IS NULL OR finished_at >= $3)
  AND ($4::timestamptz IS NULL OR finished_at < $4)
  AND ($5::text IS NULL OR batch = $5)
  AND ($6::json IS NULL OR task = ANY (ARRAY(SELECT json_array_elements_text($6))));
