SELECT to_json(m) FROM relix_store.migrations m ORDER BY version DESC LIMIT 1;
