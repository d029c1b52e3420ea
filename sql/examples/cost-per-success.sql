-- What does one success cost, and how reliable is the agent at that price?
SELECT benchmark, agent, cost.value AS usd_per_success, cost.low, cost.high,
       board.accuracy, board.reliability, board.partial
FROM relix.metrics cost
JOIN relix.leaderboard board USING (benchmark, agent)
WHERE cost.metric = 'cost_per_success' AND cost.value IS NOT NULL
ORDER BY benchmark, usd_per_success;
