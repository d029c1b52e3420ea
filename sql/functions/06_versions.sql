-- Citus cannot join a distributed table with the others. So a statement either names no table but
-- runs, transcripts and transcript_openings, or reads those through a view or a function that
-- sql/shards/ replaces. On one server, the planner sees through all of these.

-- For a query that reads all the versions of some results.
CREATE OR REPLACE VIEW relix_store.versions AS SELECT * FROM relix_store.runs;

-- The next two are for a query that looks up one task or one run after another.

CREATE OR REPLACE FUNCTION relix_store.versions_of(result integer, of_task text)
RETURNS SETOF relix_store.runs LANGUAGE sql STABLE AS $$
    SELECT * FROM relix_store.runs WHERE result_id = result AND task = of_task;
$$;

CREATE OR REPLACE FUNCTION relix_store.versions_of(result integer, of_task text, of_identity uuid)
RETURNS SETOF relix_store.runs LANGUAGE sql STABLE AS $$
    SELECT * FROM relix_store.runs
    WHERE result_id = result AND task = of_task AND identity = of_identity;
$$;

-- Waits until every committed change to these results, or to all, can be read in the table runs.
-- On one server it always can.
CREATE OR REPLACE FUNCTION relix_store.await_commits(result_ids integer[] DEFAULT NULL)
RETURNS void LANGUAGE plpgsql STABLE AS $$ BEGIN END $$;
