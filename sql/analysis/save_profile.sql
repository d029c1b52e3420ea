INSERT INTO relix_store.profiles (board_id, place, bytes) VALUES ($1, $2, $3);
