SELECT relix_store.keep_signs($1);
