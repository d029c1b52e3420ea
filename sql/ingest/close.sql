SELECT relix_store.close_ingest($1, $2);
