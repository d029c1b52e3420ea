SELECT breakdown, ROW(task_stats), run_overview
FROM relix_store.assessment_details WHERE assessment_id = $1;
