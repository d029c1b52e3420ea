SELECT w.benchmark, NULL AS agent
FROM relix_store.wanted_boards w LEFT JOIN relix_store.newest_boards n USING (benchmark)
WHERE (n.key IS DISTINCT FROM w.key OR n.formula_version <> $2)
  AND ($1::text IS NULL OR w.benchmark = $1);
