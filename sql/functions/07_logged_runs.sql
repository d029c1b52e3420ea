-- The current version of each run, as it was logged. A run that was logged under two merged names
-- counts once, but a trial number alone does not show that two runs are one: each log numbers its
-- own from 0. sql/shards/20_runs.sql has the same rule.
CREATE OR REPLACE VIEW relix_store.logged_runs AS
SELECT n.agent, n.benchmark, r.*
FROM relix_store.named_results n
JOIN relix_store.runs r ON r.result_id = n.id
WHERE r.is_current AND (cardinality(n.siblings) = 1 OR NOT EXISTS (
    SELECT FROM relix_store.runs twin
    WHERE twin.result_id = ANY (n.siblings) AND twin.task = r.task AND twin.identity = r.identity
      AND twin.is_current AND (twin.source_id, twin.result_id) > (r.source_id, r.result_id)
      AND (r.run_id IS NOT NULL OR r.finished_at IS NOT NULL
           OR (twin.line = r.line AND twin.source_id <> r.source_id
               AND (SELECT digest FROM relix_store.sources WHERE id = twin.source_id)
                 = (SELECT digest FROM relix_store.sources WHERE id = r.source_id)))
    OFFSET 0));

-- The annotations of those runs. Join the two through this view; see 06_versions.sql.
CREATE OR REPLACE VIEW relix_store.run_annotations AS
SELECT r.agent, r.benchmark, r.trial, r.condition, r.variant, r.run_id, r.batch, r.finished_at,
       CASE WHEN r.status = 'graded' THEN r.success END AS logged_success, a.*
FROM relix_store.logged_runs r JOIN relix_store.annotations a USING (result_id, task, identity);
