SELECT hash, name, benchmark, revoked_at FROM relix_store.tokens;
