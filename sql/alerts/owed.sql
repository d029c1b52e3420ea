-- How many events the receiver $1 is owed, and the oldest that is due, or 0. $2 lists its benchmarks,
-- and $3 is only_worse. The pause after a failure doubles from a second to five minutes.
SELECT count(*), coalesce(min(e.number) FILTER (
           WHERE d.event IS NULL OR clock_timestamp() >= d.attempted_at
                 + least(2 ^ (least(d.attempts, 10) - 1), 300) * interval '1 second'), 0)
FROM relix_store.alert_receivers r
JOIN relix_store.events e ON e.created_at >= r.since
LEFT JOIN relix_store.alert_deliveries d ON d.receiver = r.name AND d.event = e.number
WHERE r.name = $1 AND (d.event IS NULL OR d.failure IS NOT NULL)
  AND e.kind <> 'new' AND e.withdrawn_at IS NULL
  AND ($2::jsonb = '[]' OR $2::jsonb ? e.benchmark)
  AND (NOT $3::boolean OR e.direction = 'worse');
