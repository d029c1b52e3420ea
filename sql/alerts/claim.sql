SELECT to_json(pg_try_advisory_xact_lock(hashtext('relix alerts'), hashtext($1)));
