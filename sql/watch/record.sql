INSERT INTO relix_store.watched_files (
    path_digest, host, inode, options, stamp, size, digest, resume_offset, resume_line, siblings)
SELECT path_digest, $2, inode, options, stamp, size, digest, resume_offset, resume_line, siblings
FROM json_populate_recordset(NULL::relix_store.watched_files, $1)
ON CONFLICT (path_digest, host) DO UPDATE SET
    (inode, options, stamp, size, digest, resume_offset, resume_line, siblings, read_at) =
    (excluded.inode, excluded.options, excluded.stamp, excluded.size, excluded.digest,
     excluded.resume_offset, excluded.resume_line, excluded.siblings, now());
