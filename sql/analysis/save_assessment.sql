-- The row in assessments is what history keeps of the result $2.
WITH saved AS (
    INSERT INTO relix_store.assessments (
        benchmark, agent, key, tasks, runs, graded_runs, error_runs, excluded_runs, pending_runs,
        components, partial, runs_read_at,
        metric_names, metric_values, metric_lows, metric_highs, metric_ses, metric_tasks)
    SELECT r.benchmark, r.agent, $1, r.tasks, (r.runs).*, r.components, r.partial,
           coalesce((SELECT read_at FROM relix_store.samples s
                     WHERE (s.benchmark, s.agent) = (r.benchmark, r.agent)), now()),
           measured.*
    FROM (SELECT ($2::relix_store.result).*) r, LATERAL (
        SELECT coalesce(array_agg(metric), '{}'), coalesce(array_agg(value), '{}'),
               coalesce(array_agg(low), '{}'), coalesce(array_agg(high), '{}'),
               coalesce(array_agg(se), '{}'), coalesce(array_agg(f.tasks), '{}')
        FROM unnest(r.figures) f WHERE unmeasured IS NULL) measured
    RETURNING id
)
INSERT INTO relix_store.assessment_details (assessment_id, unmeasured, breakdown, task_stats,
                                            run_overview)
SELECT id, ARRAY(SELECT f FROM unnest(($2).figures) f WHERE f.unmeasured IS NOT NULL),
       $3::relix_store.breakdown, ($4::relix_store.tasks).items, $5
FROM saved
RETURNING assessment_id;
