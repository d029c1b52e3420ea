-- The row of layout_history, for the agents on board $1 and the metrics $2.
WITH first_seen AS (
    SELECT DISTINCT ON (e.assessment_id) e.assessment_id, sb.snapshot_id, b.id AS board_id
    FROM relix_store.boards b
    JOIN relix_store.snapshot_boards sb ON sb.board_id = b.id
    JOIN relix_store.board_entries e ON e.board_id = b.id
    WHERE b.benchmark = (SELECT benchmark FROM relix_store.boards WHERE id = $1)
    ORDER BY e.assessment_id, sb.snapshot_id
), present AS (
    SELECT a.agent
    FROM relix_store.board_entries e JOIN relix_store.assessments a ON a.id = e.assessment_id
    WHERE e.board_id = $1
), withdrawn AS MATERIALIZED (
    SELECT id FROM relix_store.withdrawn_assessments
    WHERE benchmark = (SELECT benchmark FROM relix_store.boards WHERE id = $1)
)
SELECT ROW(ARRAY(
    SELECT ROW(a.agent, array_agg(ROW(
               s.id, relix_store.utc(s.created_at), a.tasks, a.runs, a.components, s.method,
               (b.description).adjustments, a.id IN (TABLE withdrawn),
               ARRAY(SELECT ROW(m.*, NULL, NULL, NULL)::relix_store.figure
                     FROM unnest(a.metric_names, a.metric_values, a.metric_lows, a.metric_highs)
                          m (name, value, low, high)
                     WHERE m.name = ANY ($2::text[]))) ORDER BY s.id))
    FROM first_seen f
    JOIN relix_store.assessments a ON a.id = f.assessment_id
    JOIN relix_store.snapshots s ON s.id = f.snapshot_id
    JOIN relix_store.boards b ON b.id = f.board_id
    WHERE a.agent IN (TABLE present)
    GROUP BY a.agent
    ORDER BY a.agent));
