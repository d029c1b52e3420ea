-- Is each benchmark's leader really more reliable than the runner-up?
-- The verdict does not allow for the two being picked from many; the view surely_better does.
SELECT leader.benchmark, leader.agent AS leader, runner_up.agent AS runner_up,
       lead.difference, lead.low, lead.high, lead.verdict
FROM relix.leaderboard leader
JOIN relix.leaderboard runner_up USING (benchmark, rank_group),
relix.compare(leader.benchmark, runner_up.agent, leader.agent) lead
WHERE leader.place = 1 AND runner_up.place = 2 AND lead.metric = 'reliability'
ORDER BY leader.benchmark;
