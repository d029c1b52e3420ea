SELECT to_json(EXISTS (
    SELECT FROM pg_catalog.pg_tables WHERE schemaname = 'relix_store' AND tablename = 'migrations'
));
