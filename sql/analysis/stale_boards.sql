SELECT coalesce(json_agg(json_build_object('benchmark', w.benchmark)), '[]')
FROM relix_store.wanted_boards w LEFT JOIN relix_store.newest_boards n USING (benchmark)
WHERE n.key IS DISTINCT FROM w.key AND ($1::text IS NULL OR w.benchmark = $1);
