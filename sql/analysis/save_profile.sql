INSERT INTO relix_store.profiles (board_id, place, summary, bytes) VALUES ($1, $2, $3, $4);
