-- $3 is a JSON array of the builds that keep theirs.
DELETE FROM relix_store.build_samples
WHERE benchmark = $1 AND agent = $2 AND name NOT IN (SELECT json_array_elements_text($3));
