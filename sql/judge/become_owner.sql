-- The transaction stays open, so that its lock shows that this owner of claims is alive.
SELECT pg_backend_pid(), pg_advisory_xact_lock(hashtext('relix judge'), pg_backend_pid()),
       set_config('idle_in_transaction_session_timeout', '0', true);
