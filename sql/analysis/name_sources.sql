-- A directory can tell more than its owner means to publish, so only the file's name is given.
SELECT coalesce(json_agg(json_build_object(
           'id', s.id, 'runs', n.runs, 'name', regexp_replace(s.name, '^.*/', ''),
           'format', s.format, 'digest', s.digest,
           'received_at', relix_store.iso_time(s.received_at)) ORDER BY n.runs DESC, s.id DESC), '[]')
FROM json_to_recordset($1) n (id bigint, runs bigint), LATERAL (
    SELECT * FROM relix_store.sources WHERE id = n.id OFFSET 0) s;
