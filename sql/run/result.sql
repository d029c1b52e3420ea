-- The result that a batch's runs count in, if any does, and the model that most of them called.
SELECT n.agent, n.benchmark, runs.model,
       EXISTS (SELECT FROM relix_store.versions other
               WHERE other.result_id = ANY (n.siblings) AND other.is_current
                 AND other.batch IS DISTINCT FROM $3) AS has_other_runs
FROM relix_store.named_results n, LATERAL (
    SELECT count(*), mode() WITHIN GROUP (ORDER BY d.details ->> 'model') AS model
    FROM relix_store.versions r
    LEFT JOIN relix_store.agent_details d ON (d.result_id, d.id) = (r.result_id, r.details_id)
    WHERE r.result_id = n.id AND r.batch = $3 AND r.is_current) runs
WHERE n.logged_agent = $1 AND n.logged_benchmark = $2 AND runs.count > 0;
