SELECT json_object_agg(key, pg_try_advisory_xact_lock(hashtext('relix watch'), hashtext(key)))
FROM json_object_keys($1) key;
