-- Which tools fail most often when no fault is injected?
SELECT benchmark, tool, count(*) AS calls,
       count(*) FILTER (WHERE step = ANY (failed_actions)) AS failures
FROM relix.runs, unnest(actions) WITH ORDINALITY called (tool, step)
WHERE condition = 'baseline' AND status <> 'excluded'
GROUP BY benchmark, tool
HAVING bool_or(step = ANY (failed_actions))
ORDER BY failures DESC, benchmark, tool;
