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

-- The setting relix.awaited spares a series of lookups in one result from asking each time.
CREATE OR REPLACE FUNCTION relix_shards.await_result(result integer)
RETURNS void LANGUAGE plpgsql STABLE AS $$
DECLARE
    wanted bigint := changes FROM relix_store.results WHERE id = result;
    deadline timestamptz := clock_timestamp() + interval '2 seconds';
BEGIN
    WHILE wanted > 0 AND current_setting('relix.awaited', true) IS DISTINCT FROM result || ' ' || wanted
    LOOP
        PERFORM FROM relix_shards.changes WHERE result_id = result AND changes >= wanted;
        IF FOUND THEN
            PERFORM set_config('relix.awaited', result || ' ' || wanted, true);
        ELSIF clock_timestamp() < deadline THEN
            PERFORM pg_sleep(0.005);
        ELSE
            RAISE serialization_failure USING MESSAGE =
                'a Citus worker has yet to finish a committed transaction; try again shortly';
        END IF;
    END LOOP;
END $$;

CREATE OR REPLACE FUNCTION relix_store.await_commits(result_ids integer[] DEFAULT NULL)
RETURNS void LANGUAGE plpgsql STABLE AS $$
BEGIN
    PERFORM relix_shards.await_result(id) FROM (
        SELECT DISTINCT unnest(coalesce(result_ids, ARRAY(SELECT id FROM relix_store.results)))) r (id);
END $$;
