-- Which runs failed although the agent was at least 90% sure, and where are their logs?
SELECT benchmark, agent, task, trial, confidence, source, line
FROM relix.runs
WHERE condition = 'baseline' AND NOT success AND confidence >= 0.9
ORDER BY confidence DESC, benchmark, agent, task, trial
LIMIT 20;
