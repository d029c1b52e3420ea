SELECT d.exposures, r.figures
FROM relix_store.board_details d JOIN relix_store.boards b ON b.id = d.board_id
LEFT JOIN relix_store.rated_benchmarks r USING (benchmark)
WHERE d.board_id = $1;
