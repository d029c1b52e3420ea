-- Which tasks does no agent ever solve?
-- They may be too hard, or broken. Many errors point to the second.
SELECT benchmark, task, count(*) AS agents, sum(runs) AS runs, sum(errors) AS errors
FROM relix.task_stats
WHERE runs > 0
GROUP BY benchmark, task
HAVING sum(successes) = 0
ORDER BY runs DESC, benchmark, task;
