SELECT relix_store.store_settings($1, $2);
