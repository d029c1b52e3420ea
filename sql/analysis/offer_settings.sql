SELECT * FROM relix_store.offer_settings($1, $2, $3);
