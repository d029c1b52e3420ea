-- The names of the sources whose ids are in the JSON array $1, in its order.
SELECT json_agg(s.name ORDER BY wanted.place)
FROM json_array_elements_text($1::json) WITH ORDINALITY AS wanted (id, place)
LEFT JOIN relix_store.sources s ON s.id = wanted.id::bigint
