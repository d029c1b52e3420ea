-- The files of this folder replace parts of sql/functions/ in a store that Citus distributes.

-- A transaction commits on the coordinator first and on the workers after it: a moment later or,
-- if a worker dies in between, once Citus has recovered it. Meanwhile a second writer would store
-- the same runs again, and a refresh would take a sample without them for fresh. So each result's
-- shard has a copy of results.changes, and nobody reads the shard while its copy lags.

-- INSERT ... SELECT makes Citus commit in two phases, even when only one worker takes part.
CREATE OR REPLACE FUNCTION relix_shards.copy_changes() RETURNS trigger LANGUAGE plpgsql AS $$
DECLARE
    ids integer[];
    counts bigint[];
BEGIN
    SELECT array_agg(id), array_agg(later.changes) INTO ids, counts
    FROM earlier JOIN later USING (id) WHERE earlier.changes <> later.changes;
    IF ids IS NOT NULL THEN
        INSERT INTO relix_shards.changes SELECT * FROM unnest(ids, counts)
        ON CONFLICT (result_id) DO UPDATE SET changes = excluded.changes;
    END IF;
    RETURN NULL;
END $$;

CREATE OR REPLACE TRIGGER copy_changes AFTER UPDATE ON relix_store.results
REFERENCING OLD TABLE earlier NEW TABLE later EXECUTE FUNCTION relix_shards.copy_changes();

CREATE OR REPLACE FUNCTION relix_store.await_commits(result_ids integer[] DEFAULT NULL)
RETURNS void LANGUAGE plpgsql STABLE AS $$
DECLARE
    result record;
    deadline timestamptz;
BEGIN
    FOR result IN
        SELECT id, changes FROM relix_store.results WHERE result_ids IS NULL
        UNION ALL
        SELECT id, changes FROM relix_store.results WHERE id = ANY (result_ids)
    LOOP
        deadline := clock_timestamp() + interval '2 seconds';
        LOOP
            PERFORM FROM relix_shards.changes WHERE result_id = result.id AND changes >= result.changes;
            EXIT WHEN FOUND OR result.changes = 0;
            IF clock_timestamp() > deadline THEN
                RAISE serialization_failure USING MESSAGE =
                    'a Citus worker has yet to finish a committed transaction; try again shortly';
            END IF;
            PERFORM pg_sleep(0.005);
        END LOOP;
    END LOOP;
END $$;
