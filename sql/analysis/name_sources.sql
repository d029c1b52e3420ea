-- A directory can tell more than its owner means to publish, so only the file's name is given.
-- Harbor calls every file result.json, and names its folder after the trial.
SELECT n.place,
       substring(s.name FROM CASE s.format WHEN 'harbor' THEN '(?:[^/\\]+__[^/\\]+[/\\])?[^/\\]*$'
                                           ELSE '[^/\\]*$' END),
       s.format, s.digest,
       relix_store.utc(s.received_at)
FROM unnest($1::bigint[]) WITH ORDINALITY n (id, place), LATERAL (
    SELECT * FROM relix_store.sources WHERE id = n.id OFFSET 0) s
ORDER BY n.place;
