SELECT relix_store.list_builds($1, $2, $3, $4, $5, $6, $7, $8);
