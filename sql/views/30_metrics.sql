-- A snapshot is committed whole and a statement sees one moment, so no query mixes two of them.

CREATE OR REPLACE VIEW relix_store.published_boards AS
SELECT sb.snapshot_id AS snapshot, b.id AS board_id, b.benchmark, b.description,
       (b.description).adjustments
FROM relix_store.snapshot_boards sb JOIN relix_store.boards b ON b.id = sb.board_id
WHERE sb.snapshot_id = (SELECT max(id) FROM relix_store.snapshots);

CREATE OR REPLACE VIEW relix_store.published_results AS
SELECT b.snapshot, b.adjustments, e.*, a.*
FROM relix_store.published_boards b
JOIN relix_store.board_entries e USING (board_id)
JOIN relix_store.assessments a ON a.id = e.assessment_id AND a.benchmark = b.benchmark;

CREATE OR REPLACE VIEW relix.metrics AS
SELECT r.agent, r.benchmark, m.*, r.adjustments, r.snapshot
FROM relix_store.published_results r, LATERAL (
    SELECT *, NULL
    FROM unnest(r.metric_names, r.metric_values, r.metric_lows, r.metric_highs, r.metric_ses,
                r.metric_tasks)
    UNION ALL
    SELECT f.metric, NULL, NULL, NULL, NULL, NULL, f.unmeasured
    FROM unnest((SELECT unmeasured FROM relix_store.assessment_details
                 WHERE assessment_id = r.assessment_id)) f
) m (metric, value, low, high, se, tasks, unmeasured);

CALL relix_store.describe('relix.metrics',
    'One row for each metric of each agent on each benchmark, as in index.json.');

CREATE OR REPLACE VIEW relix.metric_catalog AS
SELECT name AS metric, title, explanation, needs, kind, topic, better, unit,
       min AS least, max AS most, place
FROM relix_store.metric_catalog
ORDER BY place;

CALL relix_store.describe('relix.metric_catalog',
    'One row for each metric that relix knows.',
    'metric', 'The name used in every view, file and command.',
    'title', 'The name shown on the site.',
    'explanation', 'What it measures.',
    'needs', 'What to log to get it.',
    'kind', 'One of index, dimension, core (the twelve) and extra.',
    'topic', 'The dimension or other subject that it belongs to.',
    'better', 'One of higher, lower and neither.',
    'unit', 'Its unit; NULL for a share or a score.',
    'least', 'Its smallest possible value; NULL when there is no bound.',
    'most', 'Its largest possible value; NULL when there is no bound.',
    'place', 'The order of display.');

CREATE OR REPLACE VIEW relix.agents AS
SELECT r.agent, b.benchmark, details ->> 'model' AS model, details ->> 'provider' AS provider,
       details ->> 'scaffold' AS scaffold, details ->> 'version' AS version,
       to_date(details ->> 'released', 'YYYY-MM-DD') AS released, simulated, details::jsonb,
       snapshot
FROM relix_store.published_boards b
JOIN relix_store.board_details d USING (board_id), unnest(d.results) r;

CALL relix_store.describe('relix.agents',
    'What each agent is made of, with one row for each benchmark that it ran.',
    'model', 'The model.',
    'provider', 'Who provides the model.',
    'scaffold', 'The program around the model.',
    'version', 'The version of the agent.',
    'released', 'The release date.',
    'simulated', 'Whether the runs come from relix simulate.',
    'details', 'All that is known: the above, settings, sub-agents, MCP servers and memory.');

CREATE OR REPLACE VIEW relix.attribution AS
SELECT r.agent, b.benchmark, c.field, c.annotator, c.method, c.runs,
       c.runs::float8 / (r.attribution).runs AS share, snapshot
FROM relix_store.published_boards b
JOIN relix_store.board_details d USING (board_id),
unnest(d.results) r, unnest((r.attribution).credits) c;

CALL relix_store.describe('relix.attribution',
    'Whose word the figures rest on, with one row for each field and each who gave it.',
    'field', 'The field of the runs, such as success, confidence or violations.',
    'annotator', 'Who gave it; log stands for the log itself.',
    'method', 'What a judge of relix checked, and how; NULL for any other annotator.',
    'runs', 'How many graded and error runs have the field from this annotator.',
    'share', 'Their share of all graded and error runs.');

CREATE OR REPLACE VIEW relix.benchmarks AS
SELECT benchmark, (description).agents::integer, (description).tasks::integer,
       (description).hidden, (description).resources,
       (SELECT coalesce(jsonb_object_agg(key, value), '{}')
        FROM jsonb_each(to_jsonb((description).weights)) WHERE value <> '1') AS weights,
       (description).excluded_tasks, adjustments, snapshot
FROM relix_store.published_boards;

CALL relix_store.describe('relix.benchmarks',
    'One row for each benchmark, with the settings in force on it.',
    'agents', 'How many agents ran it.',
    'tasks', 'How many tasks its most complete agent ran.',
    'hidden', 'Whether it is kept off the site and out of overall.',
    'resources', 'The resources that resource_consistency is computed on.',
    'weights', 'The weights other than 1, as an object of numbers.',
    'excluded_tasks', 'The tasks that the config file keeps out of the metrics.');
