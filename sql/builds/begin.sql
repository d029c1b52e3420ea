-- What following agent $2 on benchmark $1 starts from; no row unless it is stale under formula $3.
WITH in_force AS (
    SELECT t.retraction_id AS id, min(t.first_received_at) AS first_received_at
    FROM relix_store.named_results n
    JOIN relix_store.retracted_results t ON t.result_id = n.id
    JOIN relix_store.retractions x ON x.id = t.retraction_id AND x.restored_at IS NULL
    WHERE n.benchmark = $1 AND n.agent = $2
    GROUP BY 1
)
SELECT w.key || ' ' || $3, w.version, w.settings,
       (s.document -> 'method')::text, (s.document -> 'benchmark' -> $1::text)::text,
       (SELECT r FROM relix_store.newest_boards b
        JOIN relix_store.board_details d ON d.board_id = b.id, unnest(d.results) r
        WHERE b.benchmark = $1 AND r.agent = $2),
       CASE WHEN f.settings = w.settings THEN f.earlier END,
       ARRAY(SELECT id FROM in_force ORDER BY id)::text,
       ARRAY(SELECT id::text FROM in_force WHERE id <> ALL (f.retractions) ORDER BY id),
       ARRAY(SELECT id::text FROM unnest(f.retractions) id WHERE id NOT IN (SELECT id FROM in_force)),
       (SELECT min(first_received_at)::text FROM in_force WHERE id <> ALL (f.retractions))
FROM relix_store.stale_builds($3) w
LEFT JOIN relix_store.followed_results f USING (benchmark, agent), relix_store.settings s
WHERE w.benchmark = $1 AND w.agent = $2;
