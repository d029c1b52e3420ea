-- A snapshot is committed whole and a statement sees one moment, so no query mixes two of them.

CREATE OR REPLACE VIEW relix_store.published_boards AS
SELECT sb.snapshot_id AS snapshot, b.id AS board_id, b.benchmark, b.description
FROM relix_store.snapshot_boards sb JOIN relix_store.boards b ON b.id = sb.board_id
WHERE sb.snapshot_id = (SELECT max(id) FROM relix_store.snapshots);

CREATE OR REPLACE VIEW relix_store.published_results AS
SELECT b.snapshot, e.*, a.*
FROM relix_store.published_boards b
JOIN relix_store.board_entries e USING (board_id)
JOIN relix_store.assessments a ON a.id = e.assessment_id AND a.benchmark = b.benchmark;

CREATE OR REPLACE VIEW relix.metrics AS
SELECT r.agent, r.benchmark, m.*, r.snapshot
FROM relix_store.published_results r, LATERAL (
    SELECT *, NULL
    FROM unnest(r.metric_names, r.metric_values, r.metric_lows, r.metric_highs, r.metric_ses,
                r.metric_tasks)
    UNION ALL
    SELECT key, NULL, NULL, NULL, NULL, NULL, value
    FROM json_each_text((SELECT summary -> 'unmeasured' FROM relix_store.assessment_documents
                         WHERE assessment_id = r.assessment_id))
) m (metric, value, low, high, se, tasks, unmeasured);

CALL relix_store.describe('relix.metrics',
    'One row for each metric of each agent on each benchmark, as in index.json.',
    'unmeasured', 'Why the metric has no value; NULL when it has one.');
