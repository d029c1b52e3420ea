CREATE OR REPLACE VIEW relix.snapshots AS
SELECT id AS snapshot, created_at,
       jsonb_strip_nulls(to_jsonb(method)) || '{"confidence_level": 0.95}' AS method,
       id = (SELECT max(id) FROM relix_store.snapshots) AS is_latest
FROM relix_store.snapshots;

CALL relix_store.describe('relix.snapshots',
    'One row for each snapshot that is still kept.',
    'snapshot', 'Numbers the snapshots as they were made.',
    'created_at', 'When it was made.',
    'method', 'The method settings that it was made under.',
    'is_latest', 'Whether the other views show this one.');

-- Figures that were made while runs counted which a retraction has withdrawn since. If they are
-- still those of the present runs, the retraction changed nothing.
CREATE OR REPLACE VIEW relix_store.withdrawn_assessments AS
SELECT DISTINCT a.benchmark, a.id
FROM relix_store.retractions x
JOIN relix_store.retracted_results touched ON touched.retraction_id = x.id
JOIN relix_store.named_results n ON n.id = touched.result_id
JOIN relix_store.assessments a ON (a.benchmark, a.agent) = (n.benchmark, n.agent)
LEFT JOIN relix_store.samples s ON (s.benchmark, s.agent) = (n.benchmark, n.agent)
WHERE x.restored_at IS NULL AND a.runs_read_at BETWEEN touched.first_received_at AND x.made_at
  AND (s.read_at > x.made_at AND starts_with(a.key, s.digest)) IS NOT TRUE;

CREATE OR REPLACE VIEW relix.metric_history AS
SELECT a.agent, a.benchmark, m.*, s.id AS snapshot, s.created_at, a.runs, a.components,
       a.id IN (SELECT id FROM relix_store.withdrawn_assessments) AS withdrawn
FROM relix_store.assessments a,
LATERAL (
    SELECT min(sb.snapshot_id)
    FROM relix_store.board_entries e JOIN relix_store.snapshot_boards sb USING (board_id)
    WHERE e.assessment_id = a.id) first (snapshot_id)
JOIN relix_store.snapshots s ON s.id = first.snapshot_id,
unnest(a.metric_names, a.metric_values, a.metric_lows, a.metric_highs, a.metric_ses, a.metric_tasks)
    m (metric, value, low, high, se, tasks);

CALL relix_store.describe('relix.metric_history',
    'The measured metrics of an agent on a benchmark, at each kept snapshot that changed them.',
    'value', 'The estimate.',
    'snapshot', 'The first kept snapshot with these figures.',
    'created_at', 'When that snapshot was made.',
    'withdrawn', 'Whether the figures rest on runs that were retracted or purged later.',
    'runs', 'How many runs the agent then had on the benchmark.',
    'components', 'The metrics that entered reliability. Across a change, it cannot be compared.');
