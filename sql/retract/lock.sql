-- Retractions take turns. Ingests wait only for the batch, sources and results that one touches.
SELECT pg_advisory_xact_lock(hashtext('relix retractions'), 0);
