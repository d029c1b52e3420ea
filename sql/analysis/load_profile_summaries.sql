SELECT summary, id FROM relix_store.profiles WHERE board_id = $1 ORDER BY place;
