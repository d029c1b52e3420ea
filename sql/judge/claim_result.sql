-- Until the transaction ends, no other process applies the rules $1 to result $2.
SELECT pg_try_advisory_xact_lock(hashtext('relix rules ' || $1), $2);
