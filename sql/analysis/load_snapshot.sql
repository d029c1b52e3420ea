SELECT id, relix_store.utc(created_at), method, overall,
       ARRAY(SELECT board_id FROM relix_store.snapshot_boards WHERE snapshot_id = s.id)::text
FROM relix_store.snapshots s ORDER BY id DESC LIMIT 1;
