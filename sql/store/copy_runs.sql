COPY relix_store.runs (
    result_id, precedence, arrival, source_id, is_current, line, identity, content,
    task, task_group, run_id, batch, trial, condition, variant, status, reason, success, score,
    confidence, abstained, finished_at, actions, failed_actions, resource_names, resource_amounts,
    violation_constraints, violation_levels, violation_severities, violation_evidence,
    tag_names, tag_values, rubric
) FROM STDIN (FORMAT binary);
