-- Whether a later copy of a run counts under another of the merged names. A trial number alone does
-- not show that two runs are one: each log numbers its own from 0. sql/shards/20_runs.sql has the
-- same rule. Few runs have siblings, hence the low COST. For a subquery the planner would charge
-- every run of a result, and so prefer to scan all runs in the store.
CREATE OR REPLACE FUNCTION relix_store.has_later_twin(
    siblings integer[], result integer, of_task text, of_identity uuid, source bigint, of_line bigint,
    has_id_or_time boolean)
RETURNS boolean LANGUAGE plpgsql STABLE PARALLEL SAFE COST 1
SECURITY DEFINER SET search_path = pg_catalog, pg_temp AS $$
BEGIN
    PERFORM FROM relix_store.runs twin
    WHERE twin.result_id = ANY (siblings) AND twin.task = of_task AND twin.identity = of_identity
      AND twin.is_current AND (twin.source_id, twin.result_id) > (source, result)
      AND (has_id_or_time
           OR (twin.line = of_line AND twin.source_id <> source
               AND (SELECT digest FROM relix_store.sources WHERE id = twin.source_id)
                 = (SELECT digest FROM relix_store.sources WHERE id = source)));
    RETURN FOUND;
END $$;
CALL relix_store.plan_once('relix_store.has_later_twin');

-- The current version of each run, as it was logged. One that was logged under two merged names
-- counts once.
CREATE OR REPLACE VIEW relix_store.logged_runs AS
SELECT n.agent, n.benchmark, r.*
FROM relix_store.named_results n
JOIN relix_store.runs r ON r.result_id = n.id
WHERE r.is_current AND (cardinality(n.siblings) = 1 OR NOT relix_store.has_later_twin(
    n.siblings, r.result_id, r.task, r.identity, r.source_id, r.line,
    r.run_id IS NOT NULL OR r.finished_at IS NOT NULL));

-- The annotations of those runs. Join the two through this view; see 06_versions.sql.
CREATE OR REPLACE VIEW relix_store.run_annotations AS
SELECT r.agent, r.benchmark, r.trial, r.condition, r.variant, r.run_id, r.batch, r.finished_at,
       CASE WHEN r.status = 'graded' THEN r.success END AS logged_success, a.*
FROM relix_store.logged_runs r JOIN relix_store.annotations a USING (result_id, task, identity);
