INSERT INTO relix_store.profiles (board_id, agent, labels, bytes) VALUES ($1, $2, $3, $4);
