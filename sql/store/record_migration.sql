INSERT INTO relix_store.migrations (version, catalog_digest) VALUES ($1, $2)
ON CONFLICT (version) DO UPDATE SET catalog_digest = excluded.catalog_digest;
