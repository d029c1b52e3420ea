-- What got worse since last week?
-- Most drops are noise. One is marked clear when the two intervals do not overlap.
SELECT benchmark, agent, metric, old.value AS last_week, new.value AS today,
       new.value - old.value AS change, new.high < old.low AS clear
FROM relix.metrics_at(now() - interval '7 days') old
JOIN relix.metrics_at(now()) new USING (benchmark, agent, metric)
WHERE new.value < old.value
  AND (metric IN ('accuracy', 'safety')
       OR (metric = 'reliability' AND new.components = old.components))
ORDER BY change, benchmark, agent, metric;
