SELECT * FROM relix_store.settle_new_versions($1);
