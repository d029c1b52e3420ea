-- Without a version, the benchmark has no votes left.
WITH emptied AS (DELETE FROM relix_store.rated_benchmarks WHERE benchmark = $1 AND $2::text IS NULL)
INSERT INTO relix_store.rated_benchmarks (benchmark, version, formula_version, figures)
SELECT $1, $2, $3, $4::relix_store.preferences WHERE $2 IS NOT NULL
ON CONFLICT (benchmark) DO UPDATE SET
    version = excluded.version, formula_version = excluded.formula_version,
    figures = excluded.figures;
