CREATE OR REPLACE VIEW relix.annotations AS
SELECT a.agent, a.benchmark, a.task, a.trial, a.condition, a.variant, w.name AS annotator,
       coalesce(a.fields -> 'success', a.fields -> 'passes')::boolean AS success,
       (a.fields -> 'score')::float8 AS score,
       coalesce(a.fields -> 'confidence', a.fields -> 'outside_confidence')::float8 AS confidence,
       (a.fields -> 'abstained')::boolean AS abstained,
       a.fields -> 'violations' AS violations, a.fields -> 'rubric' AS rubric,
       (SELECT jsonb_object_agg(substr(key, 6), value) FROM jsonb_each(a.fields)
        WHERE starts_with(key, 'tags.')) AS tags,
       a.fields ->> 'note' AS note, a.unjudged,
       a.fields ? 'outside_confidence' AS is_outside_confidence,
       EXISTS (SELECT FROM relix_store.withdrawn_annotators x
               WHERE (x.result_id, x.name) = (a.result_id, w.name)) AS is_retracted,
       nullif(w.version, '') AS judge_version, w.method, a.input_tokens, a.output_tokens, a.cost_usd,
       a.run_id, a.batch, a.result_id::text || '-' || a.identity::text AS run_key,
       a.id AS annotation_id, a.made_at, a.source, a.line, a.sender, a.fields ->> 'draw' AS draw
FROM relix_store.run_annotations a
JOIN relix_store.annotators w ON w.id = a.annotator_id;

CALL relix_store.describe('relix.annotations',
    'One row for each annotation of a run in runs, earlier and retracted ones included. '
    'A field that it does not give is NULL. The view runs has the values that count.',
    'annotator', 'Who said it.',
    'success', 'Whether the run succeeded, as stated or by the score and the threshold.',
    'score', 'The score, as stated or from the rubric.',
    'confidence', 'The confidence, from 0 to 1.',
    'abstained', 'Whether the agent declined the task.',
    'violations', 'An array of constraint, level, severity and evidence; empty for a clean run.',
    'note', 'Free text. For an unjudged run, what went wrong.',
    'unjudged', 'Why a judge gave no verdict: too_long, refused, broken or failed.',
    'is_outside_confidence', 'Whether the confidence is from a model that is not the agent''s, '
                             'and so counts in no metric.',
    'is_retracted', 'Whether a retraction withdraws the annotator.',
    'judge_version', 'A digest of the rules, or of the model and prompt, of one of relix''s judges.',
    'method', 'What that judge checked, in words.',
    'input_tokens', 'The tokens that were sent to its model.',
    'output_tokens', 'The tokens that its model answered with.',
    'cost_usd', 'What the call cost, in US dollars; NULL when no prices were given.',
    'annotation_id', 'Numbers the annotations as they came.',
    'made_at', 'When it was stored.',
    'source', 'The file or upload that it was read from; NULL for relix''s judges.',
    'sender', 'Who sent it, such as the name of a token.',
    'draw', 'For a label on a random sample, seed-N if it came on a sheet with that seed, and '
            'random if its sender says so; otherwise NULL.');

CREATE OR REPLACE VIEW relix.agreement AS
SELECT agent, benchmark, truth, judge, runs, true_positives, false_positives, false_negatives,
       true_negatives, agreement, (agreement - by_chance) / nullif(1 - by_chance, 0) AS kappa
FROM (
    SELECT agent, benchmark, t.annotator AS truth, j.annotator AS judge, count(*) AS runs,
           count(*) FILTER (WHERE j.success AND t.success) AS true_positives,
           count(*) FILTER (WHERE j.success AND NOT t.success) AS false_positives,
           count(*) FILTER (WHERE NOT j.success AND t.success) AS false_negatives,
           count(*) FILTER (WHERE NOT j.success AND NOT t.success) AS true_negatives,
           avg((j.success = t.success)::integer::float8) AS agreement,
           avg(j.success::integer::float8) AS judge_rate, avg(t.success::integer::float8) AS truth_rate
    FROM relix_store.verdicts t
    JOIN relix_store.verdicts j USING (agent, benchmark, result_id, task, identity)
    WHERE t.annotator <> j.annotator AND t.success IS NOT NULL AND j.success IS NOT NULL
    GROUP BY 1, 2, 3, 4) counted,
LATERAL (SELECT judge_rate * truth_rate + (1 - judge_rate) * (1 - truth_rate)) c (by_chance);

CALL relix_store.describe('relix.agreement',
    'One row for each result and each ordered pair of annotators that graded some of the same '
    'runs, however those were picked. The log is the annotator log. For a judge against people '
    'on a random sample, with intervals, see the metrics of the topic grading.',
    'truth', 'The annotator that is taken to be right.',
    'judge', 'The annotator that is held against it.',
    'runs', 'How many runs both graded.',
    'true_positives', 'The runs that both pass.',
    'false_positives', 'The runs that only the judge passes.',
    'false_negatives', 'The runs that only the judge fails.',
    'true_negatives', 'The runs that both fail.',
    'agreement', 'The share of the runs to which both give the same grade.',
    'kappa', 'Cohen''s kappa; NULL when both give all runs the same grade.');
