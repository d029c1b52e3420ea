SELECT a.agent, a.key, r
FROM relix_store.board_details d, unnest(d.results) r,
LATERAL (SELECT agent, key FROM relix_store.assessments WHERE id = r.assessment OFFSET 0) a
WHERE d.board_id = (SELECT id FROM relix_store.newest_boards WHERE benchmark = $1);
