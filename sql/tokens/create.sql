INSERT INTO relix_store.tokens (name, hash, benchmark) VALUES ($1, $2, $3)
ON CONFLICT DO NOTHING
RETURNING id;
