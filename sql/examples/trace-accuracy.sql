-- Does each published accuracy follow from the runs, and which sources gave them?
WITH tasks AS (
    SELECT benchmark, agent, task, avg(success::integer) AS accuracy,
           array_agg(DISTINCT source) AS sources
    FROM relix.runs
    WHERE condition = 'baseline' AND status <> 'excluded' AND NOT task_excluded
    GROUP BY benchmark, agent, task
), recomputed AS (
    SELECT benchmark, agent, avg(accuracy)::float8 AS accuracy FROM tasks GROUP BY benchmark, agent
), origins AS (
    SELECT benchmark, agent, array_agg(DISTINCT source) AS sources
    FROM tasks, unnest(sources) source
    GROUP BY benchmark, agent
)
SELECT benchmark, agent, board.accuracy AS published, recomputed.accuracy AS from_runs, sources
FROM relix.leaderboard board
JOIN recomputed USING (benchmark, agent)
JOIN origins USING (benchmark, agent)
ORDER BY benchmark, agent;
