WITH summary AS MATERIALIZED (
    SELECT $4::json::jsonb AS s
), measured AS (
    SELECT m.key AS name, e.*
    FROM summary, jsonb_each(s -> 'metrics') m,
         jsonb_to_record(m.value) e (value float8, low float8, high float8, se float8, tasks integer)
), saved AS (
    INSERT INTO relix_store.assessments (
        benchmark, agent, key, tasks, runs, graded_runs, error_runs, excluded_runs, components,
        partial, metric_names, metric_values, metric_lows, metric_highs, metric_ses, metric_tasks)
    SELECT $1, $2, $3, (s -> 'tasks')::integer, (s #> '{runs,total}')::bigint,
           (s #> '{runs,graded}')::bigint, (s #> '{runs,error}')::bigint,
           (s #> '{runs,excluded}')::bigint,
           ARRAY(SELECT jsonb_array_elements_text(s -> 'components')), (s -> 'partial')::boolean,
           lists.*
    FROM summary, (
        SELECT coalesce(array_agg(name), '{}'), coalesce(array_agg(value), '{}'),
               coalesce(array_agg(low), '{}'), coalesce(array_agg(high), '{}'),
               coalesce(array_agg(se), '{}'), coalesce(array_agg(tasks), '{}')
        FROM measured) lists
    RETURNING id
)
INSERT INTO relix_store.assessment_documents (assessment_id, summary, detail, task_stats, evidence)
SELECT id, $4, $5, $6, $7 FROM saved
RETURNING assessment_id;
