SELECT json_build_object(
    'now', relix_store.iso_time(now()),
    'method', coalesce(document -> 'method', '{}'),
    'benchmarks', ARRAY(SELECT DISTINCT benchmark FROM relix_store.named_results ORDER BY 1))
FROM relix_store.settings;
