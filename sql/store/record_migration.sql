INSERT INTO relix_store.migrations (version) VALUES ($1);
