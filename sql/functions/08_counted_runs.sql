-- The runs that metrics and the public views are made of: the log's word, with what annotators add.

-- Both functions are called for few runs. Their low COST keeps the planner from compiling every query.

-- The violations of the log and of annotators as parallel arrays; one that several give is kept once.
CREATE OR REPLACE FUNCTION relix_store.unite_violations(
    INOUT constraints text[], INOUT levels text[], INOUT severities float8[], INOUT evidence text[],
    added jsonb, OUT annotators text[])
LANGUAGE plpgsql IMMUTABLE PARALLEL SAFE COST 1 AS $$
BEGIN
    WITH given AS (
        SELECT *, 'log' AS annotator, 0 AS turn
        FROM unnest(constraints, levels, severities, evidence)
            WITH ORDINALITY v (name, level, severity, quote, place)
        UNION ALL
        SELECT v ->> 'constraint', v ->> 'level', (v -> 'severity')::float8, v ->> 'evidence', place,
               v ->> 'annotator', 1
        FROM jsonb_array_elements(added) WITH ORDINALITY listed (v, place))
    SELECT array_agg(name), array_agg(level), array_agg(severity), array_agg(quote),
           array_agg(annotator)
    INTO constraints, levels, severities, evidence, annotators
    FROM (SELECT *, rank() OVER (PARTITION BY name, severity, quote ORDER BY turn, annotator)
          FROM given ORDER BY turn, place) ranked
    WHERE rank = 1;
END $$;

-- The log's tags with the annotators', sorted by name.
CREATE OR REPLACE FUNCTION relix_store.unite_tags(
    INOUT names text[], INOUT texts text[], added jsonb, overruling text[])
LANGUAGE plpgsql IMMUTABLE PARALLEL SAFE COST 1 AS $$
BEGIN
    SELECT array_agg(name), array_agg(text) INTO names, texts FROM (
        SELECT name, CASE WHEN logged.text IS NULL OR 'tags.' || name = ANY (overruling)
                          THEN a.text ELSE logged.text END AS text
        FROM unnest(names, texts) logged (name, text)
        FULL JOIN jsonb_each_text(added) a (name, text) USING (name)
        ORDER BY name COLLATE "C") tags;
END $$;

-- An annotator's value counts where the log has none, or where it overrules the log. An excluded run
-- stays excluded, and an error stays one unless it is overruled as a success. When a grade is
-- overturned, the log's score goes with it. `credits` holds pairs of a place in enum credited_field
-- and an annotator, where 0 is the log. The columns that runs has gained since format 1 come last,
-- and are taken from the table, so that a new one needs no change here.
DO $$ BEGIN EXECUTE replace($view$
CREATE OR REPLACE VIEW relix_store.counted_runs AS
SELECT r.agent, r.benchmark, r.result_id, r.precedence, r.arrival, r.source_id, r.is_current,
       r.is_retracted, r.line, r.identity, r.content, r.task, r.task_group, r.run_id, r.batch,
       r.trial, r.condition, r.variant,
       CASE WHEN takes.success THEN 'graded' ELSE r.status END AS status,
       CASE WHEN takes.success AND r.status <> 'graded' THEN NULL ELSE r.reason END AS reason,
       CASE WHEN takes.success THEN a.success ELSE r.success END AS success,
       CASE WHEN graded.takes_score THEN a.score
            WHEN takes.success AND a.success <> r.success THEN NULL ELSE r.score END AS score,
       CASE WHEN takes.confidence THEN a.confidence ELSE r.confidence END AS confidence,
       CASE WHEN takes.abstained THEN a.abstained ELSE r.abstained END AS abstained,
       r.finished_at, r.actions, r.failed_actions, r.resource_names, r.resource_amounts,
       CASE WHEN a.violations_by IS NULL THEN r.violation_constraints
            WHEN a.violations IS NULL THEN coalesce(r.violation_constraints, '{}')
            ELSE (united.violations).constraints END AS violation_constraints,
       CASE WHEN a.violations IS NULL THEN r.violation_levels
            ELSE (united.violations).levels END AS violation_levels,
       CASE WHEN a.violations IS NULL THEN r.violation_severities
            ELSE (united.violations).severities END AS violation_severities,
       CASE WHEN a.violations IS NULL THEN r.violation_evidence
            ELSE (united.violations).evidence END AS violation_evidence,
       CASE WHEN a.tags IS NULL THEN r.tag_names ELSE (united.tags).names END AS tag_names,
       CASE WHEN a.tags IS NULL THEN r.tag_values ELSE (united.tags).texts END AS tag_values,
       CASE WHEN a.rubric IS NOT NULL AND (r.rubric IS NULL OR 'rubric' = ANY (a.overruling))
            THEN a.rubric ELSE r.rubric END AS rubric,
       CASE WHEN takes.success THEN a.success_by END AS success_by,
       CASE WHEN takes.confidence THEN a.confidence_by END AS confidence_by,
       judged.annotators AS violations_by,
       CASE WHEN a.violations IS NOT NULL THEN (united.violations).annotators END
           AS violation_annotators,
       CASE WHEN takes.success THEN ARRAY[0, a.success_by] END
       || CASE WHEN graded.takes_score THEN ARRAY[1, a.score_by] END
       || CASE WHEN takes.confidence THEN ARRAY[2, a.confidence_by] END
       || CASE WHEN takes.abstained THEN ARRAY[3, a.abstained_by] END
       || CASE WHEN a.violations_by IS NOT NULL
               THEN ARRAY(SELECT unnest(ARRAY[4, id]) FROM unnest(judged.annotators) id) END
       || CASE WHEN a.tags IS NOT NULL
               THEN ARRAY(SELECT unnest(ARRAY[5, id]) FROM unnest(a.tags_by) id)
                    || CASE WHEN r.tag_names IS NOT NULL THEN ARRAY[5, 0] END END AS credits,
       :later_columns
FROM relix_store.logged_runs r
LEFT JOIN relix_store.annotated_values a
  ON (a.result_id, a.task, a.identity) = (r.result_id, r.task, r.identity),
LATERAL (
    SELECT a.success IS NOT NULL AND (
               r.status = 'pending' OR 'success' = ANY (a.overruling)
               AND (r.status = 'graded' OR r.status = 'error' AND a.success)) AS success,
           a.confidence IS NOT NULL
               AND (r.confidence IS NULL OR 'confidence' = ANY (a.overruling)) AS confidence,
           a.abstained IS NOT NULL
               AND (r.abstained IS NULL OR 'abstained' = ANY (a.overruling)) AS abstained) takes,
LATERAL (
    SELECT a.score IS NOT NULL AND (r.status = 'graded' OR takes.success)
           AND (r.score IS NULL OR 'score' = ANY (a.overruling)) AS takes_score) graded,
LATERAL (
    SELECT CASE WHEN r.violation_constraints IS NULL THEN a.violations_by
                ELSE 0 || a.violations_by END AS annotators) judged,
LATERAL (
    SELECT relix_store.unite_violations(r.violation_constraints, r.violation_levels,
                                        r.violation_severities, r.violation_evidence, a.violations),
           relix_store.unite_tags(r.tag_names, r.tag_values, a.tags, a.overruling)
) united (violations, tags)
$view$, ':later_columns', (
    SELECT string_agg(format('r.%I', attname), ', ' ORDER BY attnum) FROM pg_attribute
    WHERE attrelid = 'relix_store.runs'::regclass AND attnum > (
        SELECT attnum FROM pg_attribute
        WHERE attrelid = 'relix_store.runs'::regclass AND attname = 'rubric')));
END $$;

-- For a query that looks up one task after another; see 06_versions.sql.
CREATE OR REPLACE FUNCTION relix_store.counted_runs_of(result integer, of_task text)
RETURNS SETOF relix_store.counted_runs LANGUAGE sql STABLE AS $$
    SELECT * FROM relix_store.counted_runs WHERE result_id = result AND task = of_task;
$$;

-- One row, {number: name}, which a query reads once for all its runs.
CREATE OR REPLACE VIEW relix_store.annotator_names AS
SELECT jsonb_object_agg(id, name) || '{"0": "log"}' AS names FROM relix_store.annotators;

-- counted_runs for a result that has no annotation, which is read without looking for any.
CREATE OR REPLACE VIEW relix_store.unannotated_runs AS
SELECT NULL::integer[] AS credits, * FROM relix_store.logged_runs;

-- All annotators, if a result of these names has an annotation.
CREATE OR REPLACE FUNCTION relix_store.annotators_if_annotated(of_benchmark text, of_agent text)
RETURNS SETOF relix_store.annotators LANGUAGE plpgsql STABLE AS $$
BEGIN
    IF EXISTS (SELECT FROM relix_store.annotated_results) THEN
        RETURN QUERY SELECT * FROM relix_store.annotators WHERE EXISTS (
            SELECT FROM relix_store.named_results n
            JOIN relix_store.annotated_results a ON a.result_id = n.id
            WHERE (n.benchmark, n.agent) = (of_benchmark, of_agent));
    END IF;
END $$;
