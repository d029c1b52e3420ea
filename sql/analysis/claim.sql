SELECT relix_store.claim($1, $2, $3);
