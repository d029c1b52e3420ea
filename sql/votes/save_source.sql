INSERT INTO relix_store.vote_sources (source_id, benchmarks, series, unnamed, fingerprint)
VALUES ($1, ARRAY(SELECT json_array_elements_text($2)), $3, $4, $5);
