SELECT p.labels, p.bytes
FROM relix_store.boards b JOIN relix_store.profiles p ON p.board_id = b.id
WHERE b.id = ANY (ARRAY(SELECT json_array_elements_text($1)::bigint))
  AND NOT (b.description -> 'hidden')::boolean
ORDER BY b.benchmark, p.agent;
