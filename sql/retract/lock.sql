-- Every ingest holds this lock shared.
SELECT pg_advisory_xact_lock(hashtext('relix retractions'), 0);
