SELECT relix_store.annotator_id($1, $2, $3);
