SELECT comparisons, diagnosis FROM relix_store.board_details WHERE board_id = $1;
