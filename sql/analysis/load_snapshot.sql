SELECT json_build_object(
    'head', json_build_object('snapshot', s.id, 'generated_at', relix_store.iso_time(s.created_at),
                              'method', s.method),
    'across', s.document, 'boards', parts.boards, 'overviews', parts.overviews)
FROM (SELECT * FROM relix_store.snapshots ORDER BY id DESC LIMIT 1) s, LATERAL (
    SELECT json_object_agg(b.benchmark, json_build_object(
               'id', b.id::text,
               'version', b.key || '-' || b.id || '-' || extract(epoch FROM b.created_at))) AS boards,
           json_agg(d.overview ORDER BY b.benchmark) AS overviews
    FROM relix_store.snapshot_boards sb
    JOIN relix_store.boards b ON b.id = sb.board_id
    JOIN relix_store.board_documents d ON d.board_id = b.id
    WHERE sb.snapshot_id = s.id) parts;
