SELECT bytes FROM relix_store.profiles WHERE board_id = $1 ORDER BY place;
