-- What a column of this name means in every view that does not say otherwise.
CREATE OR REPLACE FUNCTION relix_store.usual_meaning(column_name text)
RETURNS text LANGUAGE sql IMMUTABLE
RETURN CASE column_name
    WHEN 'agent' THEN 'The agent, after aliases.'
    WHEN 'benchmark' THEN 'The benchmark, after aliases.'
    WHEN 'task' THEN 'The task, as the log names it.'
    WHEN 'task_group' THEN 'The family of related tasks; NULL for a task on its own.'
    WHEN 'metric' THEN 'A name in metric_catalog.'
    WHEN 'value' THEN 'The estimate; NULL when unmeasured.'
    WHEN 'low' THEN 'The lower end of the 95% interval; NULL when there is none.'
    WHEN 'high' THEN 'The upper end of the 95% interval; NULL when there is none.'
    WHEN 'se' THEN 'The bootstrap standard error; NULL when there is none.'
    WHEN 'tasks' THEN 'How many tasks the figure rests on.'
    WHEN 'snapshot' THEN 'The snapshot that the row comes from.'
    WHEN 'components' THEN 'The metrics that entered reliability.'
    WHEN 'partial' THEN 'Whether reliability lacks a component.'
    WHEN 'rank' THEN 'The rank by reliability within rank_group; NULL when unranked.'
    WHEN 'rank_low' THEN 'The best rank that the evidence allows.'
    WHEN 'rank_high' THEN 'The worst rank that the evidence allows.'
    WHEN 'rank_group' THEN 'Numbers the groups of comparable agents from 1. '
                           'Ranks of different groups cannot be compared.'
    WHEN 'rank_group_size' THEN 'How many agents are in the group.'
    WHEN 'adjustments' THEN 'The task exclusions and weights that changed the figures, in words.'
    WHEN 'unmeasured' THEN 'Why there is no value; NULL when there is one.'
    WHEN 'unranked' THEN 'Why there is no rank; NULL when there is one.'
    WHEN 'trial' THEN 'The number of the repeat; NULL when the log has none.'
    WHEN 'condition' THEN 'One of baseline, fault, environment and prompt.'
    WHEN 'variant' THEN 'Which fault, environment or prompt.'
    WHEN 'status' THEN 'One of graded, error (counts as a failure), excluded (in no metric) '
                       'and pending (in no metric until it is graded).'
    WHEN 'success' THEN 'False for an error; NULL for an excluded or pending run.'
    WHEN 'score' THEN 'The score; NULL when the log has none.'
    WHEN 'confidence' THEN 'The confidence that the agent stated, from 0 to 1.'
    WHEN 'actions' THEN 'The tools called, in order; NULL when they were not logged.'
    WHEN 'agent_version' THEN 'The version of the agent that made the run; NULL when unknown.'
    WHEN 'agent_details' THEN 'The agent''s model, scaffold and settings, as logged with the run.'
    WHEN 'invalidation' THEN 'For an invalidated run, final or until_retried; otherwise NULL.'
    WHEN 'reason' THEN 'Why the run has no grade.'
    WHEN 'run_id' THEN 'The id that the log gives the run.'
    WHEN 'batch' THEN 'The batch that the run belongs to.'
    WHEN 'finished_at' THEN 'When the run ended.'
    WHEN 'cost_usd' THEN 'What the run cost, in US dollars.'
    WHEN 'seconds' THEN 'How long the run took.'
    WHEN 'tokens' THEN 'How many tokens the run used.'
    WHEN 'resources' THEN 'Every logged resource, as an object of numbers.'
    WHEN 'tags' THEN 'The tags, as an object of text.'
    WHEN 'abstained' THEN 'Whether the agent declined the task; NULL when not logged.'
    WHEN 'failed_actions' THEN 'The positions in actions, from 1, of the calls that failed.'
    WHEN 'violations' THEN 'How many violations the run has; NULL when it was not judged.'
    WHEN 'rubric' THEN 'The rubric, as an array of criterion, points and met.'
    WHEN 'task_excluded' THEN 'Whether the config file keeps the task out of the metrics.'
    WHEN 'logged_agent' THEN 'The agent before aliases.'
    WHEN 'logged_benchmark' THEN 'The benchmark before aliases.'
    WHEN 'run_key' THEN 'An opaque name for the run, the same in every view.'
    WHEN 'source' THEN 'The file, upload or stream that the row was read from.'
    WHEN 'source_id' THEN 'Joins to sources.'
    WHEN 'line' THEN 'The line of the source on which the record starts; NULL when unknown.'
    WHEN 'received_at' THEN 'When relix began to store the source.'
END;

-- Comments a public view and all its columns. `meanings` holds names and meanings in turn.
CREATE OR REPLACE PROCEDURE relix_store.describe(
    view_name regclass, summary text, VARIADIC meanings text[] DEFAULT '{}')
LANGUAGE plpgsql AS $$
DECLARE
    column_name text;
BEGIN
    EXECUTE format('COMMENT ON VIEW %s IS %L', view_name, summary);
    FOR column_name IN SELECT attname FROM pg_attribute WHERE attrelid = view_name LOOP
        EXECUTE format('COMMENT ON COLUMN %s.%I IS %L', view_name, column_name,
                       coalesce(jsonb_object(meanings) ->> column_name,
                                relix_store.usual_meaning(column_name)));
    END LOOP;
END $$;
