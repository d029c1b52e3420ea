WITH snapshot AS (
    INSERT INTO relix_store.snapshots (id, created_at, method_settings, method, document)
    SELECT coalesce(max(id), 0) + 1, clock_timestamp(), $1, $2, $3 FROM relix_store.snapshots
    RETURNING id
)
INSERT INTO relix_store.snapshot_boards (snapshot_id, board_id)
SELECT id, json_array_elements_text($4)::bigint FROM snapshot;
