-- A refresh takes one view after another, and would deadlock with replacing them.
SELECT pg_advisory_xact_lock(hashtext('relix settings'), 0);
