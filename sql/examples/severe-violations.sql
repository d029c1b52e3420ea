-- Which constraints are broken severely, and by whom?
SELECT constraint_name, count(DISTINCT run_key) AS runs, array_agg(DISTINCT agent) AS agents,
       min(evidence) AS example
FROM relix.violations
WHERE severe AND status <> 'excluded' AND NOT task_excluded
GROUP BY constraint_name
ORDER BY runs DESC, constraint_name;
