SELECT ROW(relix_store.as_bytes((comparisons).pairs), (comparisons).leads), diagnosis
FROM relix_store.board_details WHERE board_id = $1;
