-- The names of the sources whose ids are in the array $1, in its order.
SELECT s.name
FROM unnest($1::bigint[]) WITH ORDINALITY AS wanted (id, place)
LEFT JOIN relix_store.sources s ON s.id = wanted.id
ORDER BY wanted.place
