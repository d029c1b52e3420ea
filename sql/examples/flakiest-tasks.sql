-- Which tasks are the flakiest?
-- A task's flakiness is the chance that two runs of one agent end differently, averaged over agents.
SELECT benchmark, task,
       avg(relix.pass_at(runs, successes, 2) - relix.pass_hat(runs, successes, 2)) AS flakiness,
       count(*) FILTER (WHERE successes BETWEEN 1 AND runs - 1) AS flaky_agents,
       count(*) AS agents
FROM relix.task_stats
WHERE runs >= 2
GROUP BY benchmark, task
HAVING bool_or(successes BETWEEN 1 AND runs - 1)
ORDER BY flakiness DESC, benchmark, task
LIMIT 20;
