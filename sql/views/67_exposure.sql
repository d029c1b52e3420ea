-- Signs that an agent was trained on a benchmark's tasks. None of them enters the index.

CREATE OR REPLACE VIEW relix.exposure AS
SELECT e.agent, b.benchmark, e.cutoff::date, f.figure, f.level, (f.estimate).value,
       (f.estimate).low, (f.estimate).high, (f.estimate).se, (f.estimate).tasks, b.snapshot
FROM relix_store.published_boards b JOIN relix_store.board_details d USING (board_id),
unnest((d.exposures).items) e,
LATERAL (
    SELECT named.figure, p.level, named.estimate
    FROM unnest(e.whole || e.levels) p,
    LATERAL (VALUES ('before', (p.before).accuracy), ('after', (p.after).accuracy),
                    ('difference', p.difference)) named (figure, estimate)
    UNION ALL
    VALUES ('within_tag', NULL, e.within_tag), ('against_controls', NULL, e.against_controls),
           ('codec', NULL, e.codec)) f
WHERE (f.estimate).value IS NOT NULL;

CALL relix_store.describe('relix.exposure',
    'One row for each measured figure of relix exposure, for each result.',
    'cutoff', 'The agent''s cut-off.',
    'figure', 'before or after, for accuracy on the tasks released before the cut-off or from it '
              'on; difference, for the first less the second; within_tag or against_controls, for '
              'that difference with difficulty allowed for; or codec.',
    'level', 'A value of the tag difficulty, if the figure is of its tasks alone.',
    'value', 'The estimate.',
    'tasks', 'How many tasks the figure rests on; for a difference, those of the smaller period.');

CREATE OR REPLACE VIEW relix.task_dates AS
SELECT benchmark, task, released FROM relix_store.task_dates;

CALL relix_store.describe('relix.task_dates',
    'One row for each task to which a run gives a release date.',
    'released', 'The earliest task_released among the runs of all agents.');

CREATE OR REPLACE VIEW relix.logprobs AS
SELECT l.agent, l.benchmark, t.task, t.alone, t.in_context, l.model, l.source_id
FROM relix_store.counted_logprobs l,
     jsonb_to_recordset(l.texts) t (task text, alone float8, in_context float8);

CALL relix_store.describe('relix.logprobs',
    'One row for each text behind a CoDeC score, also of an agent that has no runs.',
    'alone', 'The mean log-probability of its tokens.',
    'in_context', 'The same after another text of the set, averaged over the draws.',
    'model', 'The model that relix asked; NULL when the numbers were logged.');
