SELECT a.agent, a.key, a.id, d.summary
FROM relix_store.board_entries e
JOIN relix_store.assessments a ON a.id = e.assessment_id
JOIN relix_store.assessment_documents d ON d.assessment_id = a.id
WHERE e.board_id = (SELECT id FROM relix_store.newest_boards WHERE benchmark = $1);
