SELECT comparisons FROM relix_store.board_documents WHERE board_id = $1 AND $2::text IS NULL
UNION ALL
SELECT CASE $3::text WHEN 'detail' THEN detail WHEN 'task_stats' THEN task_stats ELSE evidence END
FROM relix_store.board_entries e
JOIN relix_store.assessments a ON a.id = e.assessment_id
JOIN relix_store.assessment_documents d ON d.assessment_id = a.id
WHERE e.board_id = $1 AND a.agent = $2;
