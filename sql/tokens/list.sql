SELECT coalesce(json_agg(json_build_object(
           'name', name, 'benchmark', benchmark, 'created_at', relix_store.utc(created_at),
           'revoked_at', relix_store.utc(revoked_at)) ORDER BY id), '[]')
FROM relix_store.tokens;
