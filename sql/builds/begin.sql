SELECT * FROM relix_store.begin_builds($1, $2, $3);
