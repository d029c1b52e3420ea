-- Why does each agent fail?
-- relix.failure_causes also tells errors apart by their text, which needs the transcript role.
SELECT benchmark, agent, kind, name, failing_runs, all_failing_runs, ratio, beyond_chance,
       examples[1] AS example
FROM relix.failure_kinds
WHERE kind <> 'unknown'
ORDER BY failing_runs DESC, benchmark, agent, kind, name;
