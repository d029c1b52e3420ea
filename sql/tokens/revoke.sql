UPDATE relix_store.tokens SET revoked_at = now() WHERE name = $1 AND revoked_at IS NULL RETURNING id;
