SELECT relix_store.open_ingest($1);
