-- The runs of one batch, found by the names that they were logged under.
SELECT r.run_id, r.is_retracted, r.status, r.success, r.reason,
       r.resource_amounts[array_position(r.resource_names, 'injected')] > 0 AS touched,
       r.resource_amounts[array_position(r.resource_names, 'tokens')]::bigint AS tokens
FROM relix_store.results n
JOIN relix_store.versions r ON r.result_id = n.id
WHERE n.agent = $1 AND n.benchmark = $2 AND r.batch = $3 AND (r.is_current OR r.is_retracted);
