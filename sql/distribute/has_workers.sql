SELECT to_json(EXISTS (SELECT FROM citus_get_active_worker_nodes()));
