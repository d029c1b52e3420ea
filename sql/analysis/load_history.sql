WITH headline AS MATERIALIZED (
    SELECT name, place FROM relix_store.metric_catalog WHERE kind <> 'extra' OR name = 'accuracy'
), first_seen AS (
    SELECT DISTINCT ON (e.assessment_id) e.assessment_id, sb.snapshot_id, b.id AS board_id
    FROM relix_store.boards b
    JOIN relix_store.snapshot_boards sb ON sb.board_id = b.id
    JOIN relix_store.board_entries e ON e.board_id = b.id
    WHERE b.benchmark = $1
    ORDER BY e.assessment_id, sb.snapshot_id
), agents AS (
    SELECT a.agent, json_agg(json_build_object(
               'snapshot', s.id, 'at', relix_store.iso_time(s.created_at), 'tasks', a.tasks,
               'runs', a.runs, 'components', a.components, 'method', s.method,
               'adjustments', b.description -> 'adjustments',
               'metrics', (
                   SELECT coalesce(json_object_agg(m.name, json_build_object(
                              'value', m.value, 'low', m.low, 'high', m.high) ORDER BY h.place), '{}')
                   FROM unnest(a.metric_names, a.metric_values, a.metric_lows, a.metric_highs)
                        m (name, value, low, high)
                   JOIN headline h USING (name))) ORDER BY s.id) AS points
    FROM first_seen f
    JOIN relix_store.assessments a ON a.id = f.assessment_id
    JOIN relix_store.snapshots s ON s.id = f.snapshot_id
    JOIN relix_store.boards b ON b.id = f.board_id
    GROUP BY a.agent
)
SELECT coalesce(json_object_agg(agent, points), '{}') FROM agents;
