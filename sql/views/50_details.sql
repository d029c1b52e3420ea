-- What a result's card shows.

CREATE OR REPLACE VIEW relix_store.published_details AS
SELECT r.agent, r.benchmark, r.snapshot, d.*
FROM relix_store.published_results r
JOIN relix_store.assessment_details d USING (assessment_id);

CREATE OR REPLACE VIEW relix.task_stats AS
SELECT d.agent, d.benchmark, t.task, t."group" AS task_group, t.runs::integer,
       t.successes::integer, t.successes::float8 / nullif(t.runs, 0) AS accuracy,
       t.errors::integer, t.excluded::integer, t.judged::integer, t.violating::integer,
       t.mean_score, t.mean_confidence, t.mean_cost_usd, t.mean_seconds,
       t.outcome_consistency, t.trajectory_distribution, t.trajectory_sequence,
       t.resource_consistency,
       coalesce(t.fault_runs, 0)::integer AS fault_runs,
       coalesce(t.fault_successes, 0)::integer AS fault_successes,
       coalesce(t.environment_runs, 0)::integer AS environment_runs,
       coalesce(t.environment_successes, 0)::integer AS environment_successes,
       coalesce(t.prompt_runs, 0)::integer AS prompt_runs,
       coalesce(t.prompt_successes, 0)::integer AS prompt_successes,
       d.snapshot, coalesce(t.pending, 0)::integer AS pending
FROM relix_store.published_details d, unnest(d.task_stats) t;

CALL relix_store.describe('relix.task_stats',
    'One row for each task of each agent, from its baseline runs unless a column says otherwise. '
    'A column named after a metric averages to that metric.',
    'runs', 'How many graded and error runs it has.',
    'successes', 'How many of them succeeded.',
    'accuracy', 'The share that succeeded; NULL with no runs.',
    'errors', 'How many of them ended in an error.',
    'excluded', 'How many more runs are excluded.',
    'pending', 'How many more runs wait for a grade.',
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
       f.metric, f.value, f.low, f.high, f.se, f.tasks::integer, (s.runs).total AS runs,
       CASE WHEN s.kind = 'tag' THEN s.components END AS components, d.snapshot
FROM relix_store.published_details d, unnest((d.breakdown).slices) s, unnest(s.figures) f;

CALL relix_store.describe('relix.slices',
    'One row for each metric that is measured on one condition, variant or tag value.',
    'kind', 'One of condition, variant and tag.',
    'slice_name', 'The word condition, the condition of the variant, or the name of the tag.',
    'slice_value', 'The condition, the variant, or the value of the tag.',
    'runs', 'How many runs the slice has.',
    'components', 'The metrics that entered the reliability of a tag value.');

CREATE OR REPLACE VIEW relix.run_counts AS
SELECT d.agent, d.benchmark, c.condition, (c.n).total AS runs, (c.n).graded AS graded_runs,
       (c.n).error AS error_runs, (c.n).excluded AS excluded_runs, d.snapshot,
       coalesce((c.n).pending, 0) AS pending_runs
FROM relix_store.published_details d,
LATERAL (SELECT (d.breakdown).runs_by_condition OFFSET 0) b (counts),
LATERAL (VALUES ('baseline', (counts).baseline), ('fault', (counts).fault),
                ('environment', (counts).environment), ('prompt', (counts).prompt)) c (condition, n);

CALL relix_store.describe('relix.run_counts',
    'The runs behind the snapshot, with one row for each agent, benchmark and condition.',
    'runs', 'How many runs there are.',
    'graded_runs', 'How many of them have a grade.',
    'error_runs', 'How many of them ended in an error.',
    'excluded_runs', 'How many of them are excluded.',
    'pending_runs', 'How many of them wait for a grade.');

CREATE OR REPLACE VIEW relix.constraint_stats AS
SELECT d.agent, d.benchmark, c.name AS constraint_name, c.runs,
       c.low AS low_runs, c.medium AS medium_runs, c.high AS high_runs, c.critical AS critical_runs,
       (c.rate).value AS rate, (c.rate).low AS rate_low, (c.rate).high AS rate_high,
       (c.rate_all).value AS rate_all, (c.rate_all).low AS rate_all_low,
       (c.rate_all).high AS rate_all_high, d.snapshot
FROM relix_store.published_details d, unnest((d.breakdown).constraints) c;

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
SELECT d.agent, d.benchmark, (b.ordinality - 1)::float8 / 10 AS confidence_from,
       b.ordinality::float8 / 10 AS confidence_to, b.runs, b.share, b.confidence,
       (b.accuracy).value AS accuracy, (b.accuracy).low AS accuracy_low,
       (b.accuracy).high AS accuracy_high, d.snapshot
FROM relix_store.published_details d, unnest((d.breakdown).calibration_bins) WITH ORDINALITY b
WHERE b.runs > 0;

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
SELECT d.agent, d.benchmark, p.confidence, p.coverage, p.risk, d.snapshot
FROM relix_store.published_details d, unnest((d.breakdown).risk_curve) p;

CALL relix_store.describe('relix.risk_curves',
    'The risk-coverage curve, with one row for each of its points.',
    'confidence', 'The least confidence that a baseline run needs to be kept.',
    'coverage', 'The share of runs that are then kept.',
    'risk', 'The share of the kept runs that fail.');
