-- Takes a test's database back to how migration leaves it.
DO $$
DECLARE
    name regclass;
BEGIN
    PERFORM pg_terminate_backend(pid) FROM pg_stat_activity
    WHERE datname = current_database() AND pid <> pg_backend_pid()
      AND backend_type = 'client backend';
    SET LOCAL session_replication_role = replica;
    FOR name IN
        SELECT oid FROM pg_class
        WHERE relnamespace IN (to_regnamespace('relix_store'), to_regnamespace('relix_shards'))
          AND relkind = 'r'
          AND relname NOT IN ('migrations', 'metric_catalog', 'severity_levels', 'settings')
    LOOP
        EXECUTE format('DELETE FROM %s', name);
    END LOOP;
    PERFORM setval(seqrelid, 1, false) FROM pg_sequence JOIN pg_class ON oid = seqrelid
    WHERE relnamespace = to_regnamespace('relix_store');
    IF FOUND THEN
        UPDATE relix_store.settings SET document = '{}', daemon_config = NULL, governed_until = NULL;
    END IF;
END $$;
