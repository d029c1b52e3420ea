SELECT pg_advisory_xact_lock(hashtext('relix schema'), 0);
