SELECT * FROM relix_store.labellings($1, $2);
