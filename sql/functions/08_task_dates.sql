-- A task has one date on its benchmark: the earliest that a current run of any agent gives it.
CREATE OR REPLACE VIEW relix_store.task_dates AS
SELECT r.benchmark, r.task, min(r.task_released)::date AS released
FROM relix_store.logged_runs r
JOIN relix_store.results dated ON dated.id = r.result_id AND dated.has_task_dates
WHERE r.task_released IS NOT NULL
GROUP BY 1, 2;
