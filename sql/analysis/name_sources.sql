-- A directory can tell more than its owner means to publish, so only the file's name is given.
SELECT n.place, regexp_replace(s.name, '^.*[/\\]', ''), s.format, s.digest,
       relix_store.utc(s.received_at)
FROM unnest($1::bigint[]) WITH ORDINALITY n (id, place), LATERAL (
    SELECT * FROM relix_store.sources WHERE id = n.id OFFSET 0) s
ORDER BY n.place;
