-- $1 is {trace id: key}. Only the span that a transcript would be taken from brings its messages.
SELECT t.key, s.id, s.fields,
       CASE WHEN 1 = row_number() OVER (
           PARTITION BY t.key
           ORDER BY s.messages IS NULL, (s.fields ->> 'message_count')::integer DESC,
                    (s.fields ->> 'start')::bigint DESC, (s.fields ->> 'end')::bigint DESC, s.id DESC)
       THEN s.messages END
FROM json_each_text($1) t, LATERAL (
    SELECT DISTINCT ON (p.id) p.id, p.fields, p.messages
    FROM relix_store.spans p
    WHERE p.trace = t.value::uuid
      AND (SELECT retraction_id FROM relix_store.sources WHERE id = p.source_id) IS NULL
    ORDER BY p.id, p.received_at DESC) s;
