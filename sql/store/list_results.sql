SELECT coalesce(json_agg(json_build_object('benchmark', benchmark, 'agent', agent,
                                           'details', details)
                         ORDER BY benchmark, agent), '[]')
FROM relix_store.result_details
WHERE $1::text IS NULL OR benchmark = $1;
