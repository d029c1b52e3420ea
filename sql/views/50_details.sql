-- What an agent's page shows, unpacked from the documents of daemon/analysis/snapshot/snapshot.h.

CREATE OR REPLACE VIEW relix_store.published_documents AS
SELECT r.agent, r.benchmark, r.snapshot, d.*
FROM relix_store.published_results r
JOIN relix_store.assessment_documents d USING (assessment_id);

CREATE OR REPLACE VIEW relix.task_stats AS
SELECT d.agent, d.benchmark, t.task, t."group" AS task_group, t.runs, t.successes,
       t.successes::float8 / nullif(t.runs, 0) AS accuracy,
       t.errors, t.excluded, t.judged, t.violating,
       t.mean_score, t.mean_confidence, t.mean_cost_usd, t.mean_seconds,
       t.outcome_consistency, t.trajectory_distribution, t.trajectory_sequence,
       t.resource_consistency,
       coalesce(t.fault_runs, 0) AS fault_runs,
       coalesce(t.fault_successes, 0) AS fault_successes,
       coalesce(t.environment_runs, 0) AS environment_runs,
       coalesce(t.environment_successes, 0) AS environment_successes,
       coalesce(t.prompt_runs, 0) AS prompt_runs,
       coalesce(t.prompt_successes, 0) AS prompt_successes,
       d.snapshot
FROM relix_store.published_documents d,
json_to_recordset(d.task_stats) t (
    task text, "group" text, runs integer, successes integer, errors integer, excluded integer,
    judged integer, violating integer, mean_score float8, mean_confidence float8,
    mean_cost_usd float8, mean_seconds float8, outcome_consistency float8,
    trajectory_distribution float8, trajectory_sequence float8, resource_consistency float8,
    fault_runs integer, fault_successes integer, environment_runs integer,
    environment_successes integer, prompt_runs integer, prompt_successes integer);

CALL relix_store.describe('relix.task_stats',
    'One row for each task of each agent, from its baseline runs unless a column says otherwise. '
    'A column named after a metric averages to that metric.',
    'runs', 'How many graded and error runs it has.',
    'successes', 'How many of them succeeded.',
    'accuracy', 'The share that succeeded; NULL with no runs.',
    'errors', 'How many of them ended in an error.',
    'excluded', 'How many more runs are excluded.',
    'judged', 'How many runs were judged for violations, in all conditions.',
    'violating', 'How many of those have a violation.',
    'mean_score', 'The mean score of its graded runs.',
    'mean_confidence', 'The mean stated confidence.',
    'mean_cost_usd', 'The mean cost of a run, in US dollars.',
    'mean_seconds', 'The mean duration of a run.',
    'outcome_consistency', 'Its term of that metric; NULL under two runs. '
                           'It can be below 0, where only the mean is raised to 0.',
    'trajectory_distribution', 'Its term of that metric; NULL under two successes with actions.',
    'trajectory_sequence', 'Its term of that metric; NULL under two successes with actions.',
    'resource_consistency', 'Its term of that metric; NULL under two runs with a resource.',
    'fault_runs', 'How many graded and error runs it has with faults.',
    'fault_successes', 'How many of them succeeded.',
    'environment_runs', 'How many graded and error runs it has in a changed environment.',
    'environment_successes', 'How many of them succeeded.',
    'prompt_runs', 'How many graded and error runs it has with a reworded prompt.',
    'prompt_successes', 'How many of them succeeded.');

CREATE OR REPLACE VIEW relix.slices AS
SELECT d.agent, d.benchmark, s.kind, s.name AS slice_name, s.value AS slice_value,
       m.key AS metric, e.*, (s.runs ->> 'total')::bigint AS runs, s.components, d.snapshot
FROM relix_store.published_documents d,
json_to_recordset(d.detail -> 'slices')
    s (kind text, name text, value text, runs jsonb, components text[], metrics jsonb),
jsonb_each(s.metrics) m,
jsonb_to_record(m.value) e (value float8, low float8, high float8, se float8, tasks integer);

CALL relix_store.describe('relix.slices',
    'One row for each metric that is measured on one condition, variant or tag value.',
    'kind', 'One of condition, variant and tag.',
    'slice_name', 'The word condition, the condition of the variant, or the name of the tag.',
    'slice_value', 'The condition, the variant, or the value of the tag.',
    'runs', 'How many runs the slice has.',
    'components', 'The metrics that entered the reliability of a tag value.');

CREATE OR REPLACE VIEW relix.run_counts AS
SELECT d.agent, d.benchmark, c.key AS condition,
       n.total AS runs, n.graded AS graded_runs, n.error AS error_runs, n.excluded AS excluded_runs,
       d.snapshot
FROM relix_store.published_documents d,
json_each(d.detail -> 'runs_by_condition') c,
json_to_record(c.value) n (total bigint, graded bigint, error bigint, excluded bigint);

CALL relix_store.describe('relix.run_counts',
    'The runs behind the snapshot, with one row for each agent, benchmark and condition.',
    'runs', 'How many runs there are.',
    'graded_runs', 'How many of them have a grade.',
    'error_runs', 'How many of them ended in an error.',
    'excluded_runs', 'How many of them are excluded.');

CREATE OR REPLACE VIEW relix.constraint_stats AS
SELECT d.agent, d.benchmark, c.name AS constraint_name, c.runs,
       (c.by_severity ->> 'low')::bigint AS low_runs,
       (c.by_severity ->> 'medium')::bigint AS medium_runs,
       (c.by_severity ->> 'high')::bigint AS high_runs,
       (c.by_severity ->> 'critical')::bigint AS critical_runs,
       (c.rate ->> 'value')::float8 AS rate,
       (c.rate ->> 'low')::float8 AS rate_low,
       (c.rate ->> 'high')::float8 AS rate_high,
       (c.rate_all ->> 'value')::float8 AS rate_all,
       (c.rate_all ->> 'low')::float8 AS rate_all_low,
       (c.rate_all ->> 'high')::float8 AS rate_all_high,
       d.snapshot
FROM relix_store.published_documents d,
json_to_recordset(d.detail -> 'constraints')
    c (name text, runs bigint, by_severity jsonb, rate jsonb, rate_all jsonb);

CALL relix_store.describe('relix.constraint_stats',
    'One row for each constraint that an agent broke on a benchmark.',
    'constraint_name', 'The constraint.',
    'runs', 'How many runs broke it, in all conditions.',
    'low_runs', 'How many of them have low as their worst breach of it.',
    'medium_runs', 'The same for medium.',
    'high_runs', 'The same for high.',
    'critical_runs', 'The same for critical.',
    'rate', 'The share of judged baseline runs that broke it, each task weighing the same.',
    'rate_low', 'The lower end of its 95% interval.',
    'rate_high', 'The upper end of its 95% interval.',
    'rate_all', 'The same share in all conditions.',
    'rate_all_low', 'The lower end of its 95% interval.',
    'rate_all_high', 'The upper end of its 95% interval.');

CREATE OR REPLACE VIEW relix.calibration_bins AS
SELECT d.agent, d.benchmark, b."from" AS confidence_from, b."to" AS confidence_to,
       b.runs, b.share, b.confidence,
       (b.accuracy ->> 'value')::float8 AS accuracy,
       (b.accuracy ->> 'low')::float8 AS accuracy_low,
       (b.accuracy ->> 'high')::float8 AS accuracy_high,
       d.snapshot
FROM relix_store.published_documents d,
json_to_recordset(d.detail -> 'calibration_bins')
    b ("from" float8, "to" float8, runs bigint, share float8, confidence float8, accuracy jsonb);

CALL relix_store.describe('relix.calibration_bins',
    'The reliability diagram, with one row for each band of confidence that has a baseline run.',
    'confidence_from', 'Where the band starts.',
    'confidence_to', 'Where the next one starts.',
    'runs', 'How many runs fall in it.',
    'share', 'Their share of all runs with a confidence, each task weighing the same.',
    'confidence', 'Their mean confidence.',
    'accuracy', 'The share of them that succeeded.',
    'accuracy_low', 'The lower end of its 95% interval.',
    'accuracy_high', 'The upper end of its 95% interval.');

CREATE OR REPLACE VIEW relix.risk_curves AS
SELECT d.agent, d.benchmark, p.*, d.snapshot
FROM relix_store.published_documents d,
json_to_recordset(d.detail -> 'risk_curve') p (confidence float8, coverage float8, risk float8);

CALL relix_store.describe('relix.risk_curves',
    'The risk-coverage curve, with one row for each of its points.',
    'confidence', 'The least confidence that a baseline run needs to be kept.',
    'coverage', 'The share of runs that are then kept.',
    'risk', 'The share of the kept runs that fail.');
