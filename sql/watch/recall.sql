-- $1 is {path digest: inode}. A file that was replaced has a new inode, and may still begin alike.
SELECT json_object_agg(asked.key, to_json(known))
FROM json_each_text($1) asked,
LATERAL (
    SELECT options, stamp, size, digest, resume_offset, resume_line, siblings
    FROM relix_store.watched_files
    WHERE path_digest = asked.key::uuid AND (inode = asked.value OR host = $2)
    ORDER BY inode = asked.value DESC, read_at DESC
    LIMIT 1) known;
