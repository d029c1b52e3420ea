-- Each result's figures in its latest build, and with a NULL metric whether that build is worse.
-- A build that has only just started is passed over, so that it does not end an alarm.
SELECT benchmark, agent, f.*
FROM (SELECT DISTINCT ON (benchmark, agent) benchmark, agent, name FROM relix_store.builds
      WHERE (build).progress <> 'started' OR (build).critical_runs > 0
      ORDER BY benchmark, agent, place DESC) latest
JOIN relix_store.builds USING (benchmark, agent, name), LATERAL (
    SELECT metric, value FROM unnest((build).figures) WHERE value IS NOT NULL
    UNION ALL
    SELECT NULL, ((build).change = 'worse' OR (build).critical_runs > 0)::integer) f;
