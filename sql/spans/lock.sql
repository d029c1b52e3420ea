-- $1 is {trace id: key}. The locks are few, since the server's room for them is small.
SELECT pg_advisory_xact_lock(lock) FROM (
    SELECT DISTINCT hashtextextended('relix trace', 0) # (hashtext(value) & 255) AS lock
    FROM json_each_text($1) ORDER BY 1) locks;
