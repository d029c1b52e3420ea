-- What relix failures and relix audit say, as of the latest snapshot.

CREATE OR REPLACE VIEW relix_store.published_causes AS
SELECT f.agent, b.benchmark, listed.has_text, c.*,
       c.failing_share / nullif(c.passing_share, 0) AS ratio,
       f.failing_runs AS all_failing_runs, b.snapshot
FROM relix_store.published_boards b JOIN relix_store.board_details d USING (board_id),
unnest((d.diagnosis).failures) f,
LATERAL (VALUES (true, f.causes), (false, f.kinds)) listed (has_text, causes),
unnest(listed.causes) c;

CREATE OR REPLACE VIEW relix.failure_kinds AS
SELECT agent, benchmark, kind, name, failing_runs, passing_runs, all_failing_runs, tasks,
       failing_share, passing_share, ratio, beyond_chance, examples, snapshot
FROM relix_store.published_causes WHERE NOT has_text;

-- The barrier keeps a reader's own functions from seeing a row before the role has been checked.
CREATE OR REPLACE VIEW relix.failure_causes WITH (security_barrier) AS
SELECT agent, benchmark, kind, name, text, failing_runs, passing_runs, all_failing_runs, tasks,
       failing_share, passing_share, ratio, beyond_chance, examples, snapshot
FROM relix_store.published_causes
WHERE has_text AND CASE
    WHEN NOT from_transcript THEN true
    ELSE relix_store.check_transcript_role(relix_store.own_role(relix.transcript_role())) END;

DO $$
DECLARE
    meanings text[] := ARRAY[
        'kind', 'One of tool_error, failed_check, timeout, limit, crash, grader_failure, '
                'environment_failure, other_reason, loop, gave_up and violation, or unknown for '
                'the failing runs with no cause found.',
        'name', 'The tool or the constraint; NULL when the cause has none.',
        'text', 'The error, check or reason, with its numbers and ids masked; NULL without one.',
        'failing_runs', 'How many failing runs show it, in all conditions.',
        'passing_runs', 'How many passing runs show it.',
        'all_failing_runs', 'How many failing runs the agent has, whatever their cause.',
        'tasks', 'How many tasks its failing runs are of.',
        'failing_share', 'The share of failing runs that show it, within the tasks that have both '
                         'passing and failing runs; NULL when there is no such task.',
        'passing_share', 'The same share of passing runs.',
        'ratio', 'The first share over the second; NULL when the second is 0.',
        'beyond_chance', 'Whether the two shares differ by more than chance explains.',
        'examples', 'The run_key of up to three of its failing runs.'];
BEGIN
    CALL relix_store.describe('relix.failure_causes',
        'The rows of relix failures: one for each of the 30 commonest causes of each agent on each '
        'benchmark. A row that quotes a transcript needs the transcript role.', VARIADIC meanings);
    CALL relix_store.describe('relix.failure_kinds',
        'The same as failure_causes, but told apart by kind and name alone, as on the site. '
        'It needs no transcript role.', VARIADIC meanings);
END $$;

CREATE OR REPLACE VIEW relix.audit_findings AS
SELECT b.benchmark, f.*, b.snapshot
FROM relix_store.published_boards b JOIN relix_store.board_details d USING (board_id),
unnest((d.diagnosis).findings) f;

CALL relix_store.describe('relix.audit_findings',
    'The rows of relix audit: one for each finding about each task.',
    'kind', 'One of inconsistent_grade, inverted, quick_pass, idle_pass, unsolved, '
            'grader_failure, environment_failure and saturated.',
    'runs', 'How many baseline runs it is about.',
    'evidence', 'What was seen, as a sentence.',
    'reason', 'The commonest reason of the runs in which the grader or the environment failed.',
    'setting', 'The line of the config file that excludes the task; NULL when none can name it.',
    'examples', 'The run_key of up to three of its runs.');
