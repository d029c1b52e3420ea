-- The coordinator fetches a result's runs from their shard, and does the rest of a query itself, so
-- that any SQL works on them. The functions behind views run as their owner, since an analyst has
-- rights on the views alone. Their COST has the planner choose the results before it fetches any.

-- A row of runs. Citus takes a view over a function of the table's own type for a circle.
DO $$ BEGIN EXECUTE 'CREATE OR REPLACE VIEW relix_shards.run AS SELECT ' || (
    SELECT string_agg(format('NULL::%s %s AS %I', format_type(atttypid, atttypmod),
                             'COLLATE ' || nullif(attcollation, 0)::regcollation, attname),
                      ', ' ORDER BY attnum)
    FROM pg_attribute WHERE attrelid = 'relix_store.runs'::regclass AND attnum > 0 AND NOT attisdropped);
END $$;

-- The setting relix.only_task narrows it; see counted_runs_of.
CREATE OR REPLACE FUNCTION relix_shards.fetch_versions(result integer, only_current boolean)
RETURNS SETOF relix_shards.run LANGUAGE plpgsql STABLE COST 40000
SECURITY DEFINER SET search_path = pg_catalog, pg_temp AS $$
DECLARE
    only_task text := current_setting('relix.only_task', true);
BEGIN
    PERFORM relix_shards.await_result(result);
    IF only_task <> '' THEN
        RETURN QUERY SELECT * FROM relix_store.runs
        WHERE result_id = result AND task = only_task AND (is_current OR NOT only_current);
    ELSE
        RETURN QUERY SELECT * FROM relix_store.runs
        WHERE result_id = result AND (is_current OR NOT only_current);
    END IF;
END $$;

-- Merged results may lie on different workers. The rule for twins is that of 07_logged_runs.sql.
CREATE OR REPLACE FUNCTION relix_shards.fetch_logged_runs(result integer, siblings integer[])
RETURNS SETOF relix_shards.run LANGUAGE plpgsql STABLE COST 40000
SECURITY DEFINER SET search_path = pg_catalog, pg_temp SET jit = off SET enable_hashjoin = on AS $$
BEGIN
    IF cardinality(siblings) = 1 THEN
        RETURN QUERY SELECT * FROM relix_shards.fetch_versions(result, true);
        RETURN;
    END IF;
    RETURN QUERY SELECT * FROM relix_shards.fetch_versions(result, true) r
    WHERE NOT EXISTS (
        SELECT FROM unnest(array_remove(siblings, result)) id, relix_shards.fetch_versions(id, true) twin
        WHERE twin.task = r.task AND twin.identity = r.identity
          AND (twin.source_id, twin.result_id) > (r.source_id, r.result_id)
          AND (r.run_id IS NOT NULL OR r.finished_at IS NOT NULL
               OR (twin.line = r.line AND twin.source_id <> r.source_id
                   AND (SELECT s.digest FROM relix_store.sources s WHERE s.id = twin.source_id)
                     = (SELECT s.digest FROM relix_store.sources s WHERE s.id = r.source_id))));
END $$;

-- result_id is taken from the results, so that a condition on it chooses among them.
DO $$
DECLARE
    run_columns text := (
        SELECT string_agg(CASE attname WHEN 'result_id' THEN 'n.id AS result_id'
                                       ELSE format('r.%I', attname) END, ', ' ORDER BY attnum)
        FROM pg_attribute WHERE attrelid = 'relix_shards.run'::regclass);
BEGIN
    EXECUTE format('CREATE OR REPLACE VIEW relix_store.versions AS SELECT %s '
                   'FROM relix_store.results n, relix_shards.fetch_versions(n.id, false) r',
                   run_columns);
    EXECUTE format('CREATE OR REPLACE VIEW relix_store.logged_runs AS SELECT n.agent, n.benchmark, %s '
                   'FROM relix_store.named_results n, relix_shards.fetch_logged_runs(n.id, n.siblings) r',
                   run_columns);
END $$;

-- Left to itself, the planner may start from the annotations, and fetch their result for each one.
CREATE OR REPLACE VIEW relix_store.run_annotations AS
SELECT r.agent, r.benchmark, r.trial, r.condition, r.variant, r.run_id, r.batch, r.finished_at,
       CASE WHEN r.status = 'graded' THEN r.success END AS logged_success, a.*
FROM relix_store.logged_runs r, LATERAL (
    SELECT * FROM relix_store.annotations
    WHERE (result_id, task, identity) = (r.result_id, r.task, r.identity) OFFSET 0) a
WHERE r.result_id IN (SELECT result_id FROM relix_store.annotated_results);

-- No condition of a query reaches the fetch behind a view, so a setting carries the task there.
CREATE OR REPLACE FUNCTION relix_store.counted_runs_of(result integer, of_task text)
RETURNS SETOF relix_store.counted_runs LANGUAGE plpgsql STABLE ROWS 10 AS $$
BEGIN
    PERFORM set_config('relix.only_task', of_task, true);
    RETURN QUERY SELECT * FROM relix_store.counted_runs WHERE result_id = result AND task = of_task;
    PERFORM set_config('relix.only_task', '', true);
END $$;
CALL relix_store.plan_once('relix_store.counted_runs_of');

-- A function with a setting is not merged into the query that calls it.
ALTER FUNCTION relix_store.versions_of(integer, text) SET jit = off ROWS 10;
ALTER FUNCTION relix_store.versions_of(integer, text, uuid) SET jit = off ROWS 1;

-- It asks each result's shard once.
CREATE OR REPLACE FUNCTION relix_store.find_versions(
    result_ids integer[], tasks text[], identities uuid[])
RETURNS TABLE (place bigint, content uuid, arrival bigint, precedence integer, is_current boolean,
               withdrawn_by integer, trial bigint, lacks_own_details boolean, agent_version text)
LANGUAGE plpgsql AS $$
DECLARE
    asked record;
BEGIN
    PERFORM relix_store.await_commits(result_ids);
    FOR asked IN
        SELECT k.id, array_agg(k.task) AS tasks, array_agg(k.identity) AS identities,
               array_agg(k.place) AS places
        FROM unnest(result_ids, tasks, identities) WITH ORDINALITY k (id, task, identity, place)
        GROUP BY 1
    LOOP
        RETURN QUERY
        SELECT k.place, v.*
        FROM unnest(asked.tasks, asked.identities, asked.places) k (task, identity, place), LATERAL (
            SELECT r.content, r.arrival, r.precedence, r.is_current, r.withdrawn_by, r.trial,
                   r.details_id = 0, r.agent_version
            FROM relix_store.runs r
            WHERE r.result_id = asked.id AND r.task = k.task AND r.identity = k.identity
            ORDER BY r.arrival) v;
    END LOOP;
END $$;

-- Citus chooses the shards when it plans, so it cannot plan without the values.
ALTER FUNCTION relix_store.close_ingest RESET plan_cache_mode;
