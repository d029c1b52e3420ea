-- Runs as they are stored now, which can be ahead of the latest snapshot.
-- Here and in the other files, a release may add columns at the end of a view and change no other.

CREATE OR REPLACE VIEW relix.runs AS
SELECT r.agent, r.benchmark, r.task, r.trial, r.condition, r.variant, r.status,
       CASE WHEN r.status IN ('graded', 'error') THEN r.success END AS success,
       r.score, r.confidence, r.actions, r.failed_actions, r.reason, r.abstained,
       r.resource_amounts[array_position(r.resource_names, 'cost_usd')] AS cost_usd,
       r.resource_amounts[array_position(r.resource_names, 'seconds')] AS seconds,
       r.resource_amounts[array_position(r.resource_names, 'tokens')] AS tokens,
       (SELECT jsonb_object_agg(name, amount)
        FROM unnest(r.resource_names, r.resource_amounts) used (name, amount)) AS resources,
       cardinality(r.violation_constraints) AS violations,
       jsonb_object(r.tag_names, r.tag_values) AS tags,
       r.rubric::jsonb AS rubric,
       r.task_group,
       coalesce((SELECT document -> 'benchmark' FROM relix_store.settings)
                    -> r.benchmark -> 'exclude_task' ? r.task, false) AS task_excluded,
       r.run_id, r.batch, r.finished_at,
       r.result_id::text || '-' || r.identity::text AS run_key,
       s.name AS source, nullif(r.line, 0) AS line, r.source_id, s.received_at,
       r.agent_version, d.details AS agent_details, r.invalidation,
       CASE WHEN r.success_by IS NOT NULL
            THEN (SELECT names FROM relix_store.annotator_names) ->> r.success_by::text
            WHEN r.status IN ('graded', 'error') THEN 'log' END AS graded_by,
       CASE WHEN r.confidence_by IS NOT NULL
            THEN (SELECT names FROM relix_store.annotator_names) ->> r.confidence_by::text
            WHEN r.confidence IS NOT NULL THEN 'log' END AS confidence_by,
       CASE WHEN r.violations_by = '{0}' THEN '{log}'
            WHEN r.violations_by IS NOT NULL THEN ARRAY(
                SELECT (SELECT names FROM relix_store.annotator_names) ->> id::text
                FROM unnest(r.violations_by) id ORDER BY 1) END AS judged_by,
       r.task_released::date
FROM relix_store.counted_runs r
LEFT JOIN relix_store.agent_details d ON (d.result_id, d.id) = (r.result_id, r.details_id)
LEFT JOIN relix_store.sources s ON s.id = r.source_id;

CALL relix_store.describe('relix.runs',
    'One row for each run that is not retracted, in its current version, with the values of '
    'the annotations that count.',
    'graded_by', 'Whose word success is: an annotator, or log for the harness.',
    'confidence_by', 'Whose word confidence is.',
    'judged_by', 'All who judged the run for violations; NULL when nobody did.',
    'task_released', 'When the task became public, if the run says so.');

-- The window is partitioned by the names too, so that a filter on them reaches the index.
CREATE OR REPLACE VIEW relix.revisions AS
SELECT n.agent, n.benchmark, r.task, r.trial, r.condition, r.variant,
       row_number() OVER versions AS revision, count(*) OVER versions AS revisions,
       r.is_current, r.is_retracted, r.status,
       CASE WHEN r.status IN ('graded', 'error') THEN r.success END AS success,
       r.score, r.confidence, r.actions, r.failed_actions, r.reason, r.abstained,
       (SELECT jsonb_object_agg(name, amount)
        FROM unnest(r.resource_names, r.resource_amounts) used (name, amount)) AS resources,
       cardinality(r.violation_constraints) AS violations,
       jsonb_object(r.tag_names, r.tag_values) AS tags,
       r.rubric::jsonb AS rubric,
       r.task_group, r.run_id, r.batch, r.finished_at, n.logged_agent, n.logged_benchmark,
       r.result_id::text || '-' || r.identity::text AS run_key,
       s.name AS source, nullif(r.line, 0) AS line, r.source_id, s.received_at,
       r.agent_version, d.details AS agent_details, r.invalidation,
       r.withdrawn_by AS retraction_id
FROM relix_store.named_results n
JOIN relix_store.versions r ON r.result_id = n.id
LEFT JOIN relix_store.agent_details d ON (d.result_id, d.id) = (r.result_id, r.details_id)
LEFT JOIN relix_store.sources s ON s.id = r.source_id
WINDOW versions AS (PARTITION BY n.benchmark, n.agent, r.result_id, r.task, r.identity
                    ORDER BY r.arrival ROWS BETWEEN UNBOUNDED PRECEDING AND UNBOUNDED FOLLOWING);

CALL relix_store.describe('relix.revisions',
    'One row for each stored version of each run, superseded and retracted ones included.',
    'revision', 'Numbers the versions of the run from 1, as they arrived.',
    'revisions', 'How many versions the run has.',
    'is_current', 'Whether this version of the run is the one that counts.',
    'is_retracted', 'Whether a retraction withdraws it.',
    'retraction_id', 'The retraction that withdraws it; joins to retractions.');

CREATE OR REPLACE VIEW relix.violations AS
SELECT r.agent, r.benchmark, r.task, r.trial, r.condition, r.variant, v.constraint_name,
       coalesce(v.level, (SELECT name FROM relix_store.severity_levels
                          WHERE weight >= v.severity ORDER BY place LIMIT 1)) AS level,
       v.severity,
       v.severity >= (SELECT min(weight) FROM relix_store.severity_levels WHERE severe) AS severe,
       v.evidence, r.status,
       coalesce((SELECT document -> 'benchmark' FROM relix_store.settings)
                    -> r.benchmark -> 'exclude_task' ? r.task, false) AS task_excluded,
       r.run_id, r.batch, r.finished_at,
       r.result_id::text || '-' || r.identity::text AS run_key,
       s.name AS source, nullif(r.line, 0) AS line, r.source_id,
       coalesce(v.annotator, 'log') AS annotator
FROM relix_store.counted_runs r
LEFT JOIN relix_store.sources s ON s.id = r.source_id,
unnest(r.violation_constraints, r.violation_levels, r.violation_severities, r.violation_evidence,
       r.violation_annotators) v (constraint_name, level, severity, evidence, annotator)
WHERE r.violation_severities IS NOT NULL;

CALL relix_store.describe('relix.violations',
    'One row for each violation of a run in runs.',
    'annotator', 'Who found it: an annotator, or log for the harness.',
    'constraint_name', 'The constraint that was broken.',
    'level', 'One of low, medium, high and critical. '
             'A severity logged as a number gets the lowest level that reaches it.',
    'severity', 'The weight of the violation, above 0 and up to 1.',
    'severe', 'Whether the severity is 1, which is what severe_rate counts.',
    'evidence', 'What the judge gave as evidence. The site never shows it.');
