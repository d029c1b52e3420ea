SELECT * FROM relix_store.find_versions($1, $2, $3);
