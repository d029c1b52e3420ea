-- What would each accuracy be without the tasks that the audit doubts?
-- Tasks that are merely hard or easy stay in.
WITH suspect AS (
    SELECT DISTINCT benchmark, task FROM relix.audit_findings
    WHERE kind IN ('inconsistent_grade', 'inverted', 'quick_pass', 'idle_pass')
)
SELECT benchmark, agent, count(suspect.task) AS suspect_tasks, avg(accuracy) AS accuracy,
       avg(accuracy) FILTER (WHERE suspect.task IS NULL) AS accuracy_without
FROM relix.task_stats LEFT JOIN suspect USING (benchmark, task)
GROUP BY benchmark, agent
HAVING count(suspect.task) > 0
ORDER BY benchmark, accuracy_without DESC, agent;
