SELECT relix_store.utc(now()), coalesce(document -> 'method', '{}')::text,
       ARRAY(SELECT DISTINCT benchmark FROM relix_store.named_results ORDER BY 1)
FROM relix_store.settings;
