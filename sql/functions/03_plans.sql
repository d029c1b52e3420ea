-- For a function that is called for each result, and takes longer to plan than to run. Its one plan
-- may be made while the tables are small or their statistics lag, so it must go by indexes.
CREATE OR REPLACE PROCEDURE relix_store.plan_once(function regproc) LANGUAGE plpgsql AS $$
BEGIN
    EXECUTE format('ALTER FUNCTION %s SET plan_cache_mode = force_generic_plan SET jit = off
                    SET enable_seqscan = off SET enable_hashjoin = off SET enable_mergejoin = off
                    SET max_parallel_workers_per_gather = 0', function::oid::regprocedure);
END $$;
