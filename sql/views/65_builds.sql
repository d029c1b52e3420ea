CREATE OR REPLACE VIEW relix.builds AS
SELECT b.agent, b.benchmark, b.name AS build, (build).kind, b.place,
       b.place = (SELECT max(place) FROM relix_store.builds later
                  WHERE (later.benchmark, later.agent) = (b.benchmark, b.agent)) AS is_latest,
       (build).started_at::timestamptz AS started_at, (build).ended_at::timestamptz AS ended_at,
       (build).runs, (build).tasks, (build).progress = 'complete' AS is_complete,
       nullif((build).change, 'inconclusive') AS change,
       ARRAY(SELECT metric FROM unnest((build).moves)) AS moved_metrics,
       ARRAY(SELECT task FROM unnest((build).moved_tasks)) AS moved_tasks, (build).critical_runs,
       accuracy.value AS accuracy, accuracy.low AS accuracy_low, accuracy.high AS accuracy_high,
       reliability.value AS reliability, reliability.low AS reliability_low,
       reliability.high AS reliability_high, (build).components, (build).partial, (build).unranked
FROM relix_store.builds b
LEFT JOIN LATERAL unnest((build).figures) accuracy ON accuracy.metric = 'accuracy'
LEFT JOIN LATERAL unnest((build).figures) reliability ON reliability.metric = 'reliability';

CALL relix_store.describe('relix.builds',
    'One row for each build of an agent on a benchmark, as relix history shows it.',
    'build', 'The name of its batch; without one, its version; without either, its day.',
    'kind', 'One of batch, version and day.',
    'place', 'Numbers the builds of the agent on the benchmark from 1, by when they started.',
    'is_latest', 'Whether it is the build that @latest names.',
    'started_at', 'When its first run ended or, if the log does not say, was received.',
    'ended_at', 'The same of its last run.',
    'runs', 'How many runs it has.',
    'is_complete', 'Whether relix takes all its runs to be there.',
    'change', 'worse or better than the builds before it; NULL when no change was found.',
    'moved_metrics', 'The metrics that changed.',
    'moved_tasks', 'The tasks that did most to change them.',
    'critical_runs', 'How many of its runs have a critical violation.',
    'accuracy', 'Its accuracy; NULL when unmeasured.',
    'accuracy_low', 'The lower end of the 95% interval of accuracy.',
    'accuracy_high', 'The upper end of the 95% interval of accuracy.',
    'reliability', 'Its index; NULL when unmeasured.',
    'reliability_low', 'The lower end of the 95% interval of reliability.',
    'reliability_high', 'The upper end of the 95% interval of reliability.',
    'unranked', 'Why its index would get no rank; NULL when it would get one.');

CREATE OR REPLACE VIEW relix.build_metrics AS
SELECT b.agent, b.benchmark, b.name AS build, b.place, f.metric, f.value, f.low, f.high, f.se, f.tasks
FROM relix_store.builds b, unnest((build).figures) f
WHERE f.value IS NOT NULL;

CALL relix_store.describe('relix.build_metrics',
    'The measured ones of the five watched metrics, for each build.',
    'build', 'Joins to builds, with agent and benchmark.',
    'place', 'As in builds.',
    'value', 'The estimate.');

CREATE OR REPLACE VIEW relix.events AS
SELECT id, number, created_at, kind, direction AS change, agent, benchmark, build, title, summary,
       to_jsonb(moves) AS moves, withdrawn_at
FROM relix_store.events;

CALL relix_store.describe('relix.events',
    'One row for each thing that happened to an agent on a benchmark, hidden ones included.',
    'id', 'Never changes. Alerts carry it too.',
    'number', 'Numbers the events as they were stored.',
    'created_at', 'When it was stored.',
    'kind', 'One of new, change, critical, figures and retraction.',
    'change', 'worse or better; NULL for a new agent and for a retraction.',
    'build', 'The build that it is about, if any.',
    'title', 'What happened, in one line.',
    'summary', 'What happened, in full.',
    'moves', 'The metrics that moved, as an array of metric, change, gradual, before, after, low, '
             'high and tasks.',
    'withdrawn_at', 'When the runs that it rested on were retracted; NULL while it stands.');
