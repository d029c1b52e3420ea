SELECT breakdown, ROW(relix_store.as_bytes(task_stats)), run_overview
FROM relix_store.assessment_details WHERE assessment_id = $1;
