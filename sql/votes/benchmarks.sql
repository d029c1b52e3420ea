-- The benchmarks that have votes: all, or those of the logged or published names in $1.
SELECT benchmark, (SELECT (document -> 'method')::text FROM relix_store.settings)
FROM relix_store.wanted_ratings
WHERE $1::json IS NULL OR benchmark IN (
    SELECT coalesce(a.name, typed) FROM json_array_elements_text($1) typed
    LEFT JOIN relix_store.aliases a ON (a.kind, a.logged) = ('benchmark', typed))
ORDER BY 1;
