BEGIN ISOLATION LEVEL READ COMMITTED;
-- A receipt promises that the runs are on disk, whatever the server's default.
SELECT set_config('jit', 'off', true),
       CASE WHEN current_setting('synchronous_commit') = 'off'
            THEN set_config('synchronous_commit', 'on', true) END;
