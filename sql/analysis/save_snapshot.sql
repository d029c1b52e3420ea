WITH snapshot AS (
    INSERT INTO relix_store.snapshots (id, created_at, method_settings, method, overall)
    SELECT coalesce(max(id), 0) + 1, clock_timestamp(), $1, $3::relix_store.method,
           $4::relix_store.overall
    FROM relix_store.snapshots
    RETURNING id
)
INSERT INTO relix_store.snapshot_boards (snapshot_id, board_id)
SELECT id, unnest($2::bigint[]) FROM snapshot;
