-- What each source has said of the votes on these benchmarks.
SELECT identity, content, source_id, s.retraction_id
FROM relix_store.votes v JOIN relix_store.sources s ON s.id = v.source_id
WHERE benchmark IN (SELECT json_array_elements_text($1));
