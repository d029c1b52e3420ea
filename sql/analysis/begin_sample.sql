SELECT * FROM relix_store.begin_sample($1, $2, $3);
