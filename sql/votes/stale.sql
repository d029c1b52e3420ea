-- As the subjects of a refresh, with the version that is wanted: NULL where no vote is left. The
-- agent '' keeps the claim apart from that of the benchmark's board.
SELECT benchmark, '' AS agent, w.version,
       (SELECT (document -> 'method')::text FROM relix_store.settings)
FROM relix_store.wanted_ratings w FULL JOIN relix_store.rated_benchmarks r USING (benchmark)
WHERE (w.version IS DISTINCT FROM r.version OR r.formula_version <> $2)
  AND ($1::text IS NULL OR benchmark = $1);
