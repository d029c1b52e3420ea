BEGIN ISOLATION LEVEL READ COMMITTED;
-- A receipt promises that the runs are on disk, whatever the server's default.
-- Writers lock their results, so Citus need not make those of one shard take turns.
SELECT set_config('jit', 'off', true), set_config('citus.enable_deadlock_prevention', 'off', true),
       CASE WHEN current_setting('synchronous_commit') = 'off'
            THEN set_config('synchronous_commit', 'on', true) END;
