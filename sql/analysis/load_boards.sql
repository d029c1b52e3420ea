SELECT b.id, b.key || '-' || b.id || '-' || extract(epoch FROM b.created_at) || '-' || (
           SELECT coalesce(sum(revision), 0) FROM relix_store.followed_results f
           WHERE f.benchmark = b.benchmark),
       ROW(b.description, relix_store.as_bytes(d.results))
FROM relix_store.boards b JOIN relix_store.board_details d ON d.board_id = b.id
WHERE b.id = ANY ($1::bigint[])
ORDER BY b.benchmark;
