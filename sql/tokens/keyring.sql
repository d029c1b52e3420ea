SELECT json_object_agg(hash, json_build_object(
           'name', name, 'benchmark', benchmark, 'revoked', revoked_at IS NOT NULL))
FROM relix_store.tokens;
