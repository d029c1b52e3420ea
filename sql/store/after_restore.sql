-- A dump holds neither the reader role nor the planner's statistics.
CALL relix_store.grant_reading();
DO $$ BEGIN
    EXECUTE (SELECT 'ANALYZE ' || string_agg(oid::regclass::text, ', ')
             FROM pg_class WHERE relnamespace = 'relix_store'::regnamespace AND relkind = 'r');
END $$;
