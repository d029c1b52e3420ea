-- The stored sources of votes on the benchmarks $2, and how each is related to the source $1.
-- The last column is the retraction of a source that had the same bytes.
SELECT v.source_id, s.name = n.name AND n.name <> 'standard input',
       (s.name, s.digest, s.options) = (n.name, n.digest, n.options), series, unnamed, fingerprint,
       CASE WHEN (s.digest, s.options) = (n.digest, n.options) THEN s.retraction_id END
FROM relix_store.vote_sources v JOIN relix_store.sources s ON s.id = v.source_id,
     jsonb_populate_record(NULL::relix_store.sources, $1) n
WHERE v.benchmarks && ARRAY(SELECT json_array_elements_text($2))
ORDER BY unnamed, source_id;
